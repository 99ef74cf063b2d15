from detection.models.findings import Candidate, Finding
from detection.models.scans import Scan, ScanShard

__all__ = ["Candidate", "Finding", "Scan", "ScanShard"]
