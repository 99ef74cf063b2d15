"""Fixed word vectors: GloVe where the user has it, otherwise MiniLM's for single words."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from acrostica.errors import Refusal
from generation.pretrained import sentence_vectors

STAND_IN = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 100


def word_vectors(words: list[str], glove: Path | None) -> Tensor:
    """A unit vector for each word, or zeros where GloVe has none."""
    if glove:
        return functional.normalize(_read_glove(words, glove))
    vectors = sentence_vectors(STAND_IN, words)
    vectors -= vectors.mean(0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -WIDTH:]
    return functional.normalize(vectors @ axes)


def _read_glove(words: list[str], path: Path) -> Tensor:
    wanted = set(words)
    try:
        with path.open(encoding="utf-8-sig") as file:
            entries = (line.partition(" ") for line in file)
            found = {w: list(map(float, rest.split())) for w, _, rest in entries if w in wanted}
        absent = [0.0] * max(map(len, found.values()))
        return torch.tensor([found.get(word, absent) for word in words])
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise Refusal(f"{path} is not a GloVe file: a word and its numbers to a line.") from error
