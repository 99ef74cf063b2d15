from detection.models.claims import Claim
from detection.models.findings import Candidate, Finding
from detection.models.notes import Note, Star
from detection.models.scans import Scan, ScanShard

__all__ = ["Candidate", "Claim", "Finding", "Note", "Scan", "ScanShard", "Star"]
