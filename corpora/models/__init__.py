from corpora.models.corpus import Corpus, Visibility
from corpora.models.imports import Import, ImportShard, SourceFile, SourcePart
from corpora.models.run import Run, Status
from corpora.models.works import DESCRIPTION, Chunk, Description, Document, Version, Work

__all__ = [
    "DESCRIPTION",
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
