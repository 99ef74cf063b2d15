from corpora.models.corpus import Corpus, Visibility
from corpora.models.imports import Import, ImportShard, SourceFile, SourcePart
from corpora.models.run import Run, Status
from corpora.models.works import Chunk, Description, Document, Version, Work

__all__ = [
    "Chunk",
    "Corpus",
    "Description",
    "Document",
    "Import",
    "ImportShard",
    "Run",
    "SourceFile",
    "SourcePart",
    "Status",
    "Version",
    "Visibility",
    "Work",
]
