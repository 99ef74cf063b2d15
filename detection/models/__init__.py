from detection.models.claims import Claim
from detection.models.findings import Candidate, Finding
from detection.models.notes import Note, Star
from detection.models.scans import Scan, ScanShard
from detection.models.search import SearchBlock, SearchIndex

__all__ = [
    "Candidate",
    "Claim",
    "Finding",
    "Note",
    "Scan",
    "ScanShard",
    "SearchBlock",
    "SearchIndex",
    "Star",
]
