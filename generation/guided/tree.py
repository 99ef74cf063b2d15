"""A whole tree of continuations, scored as one sequence."""

from copy import deepcopy
from typing import Any, Protocol

import torch
from torch import Tensor

UNSEEN = torch.finfo(torch.float32).min


class Model(Protocol):
    def new_cache(self) -> Any: ...

    def read(
        self, ids: Tensor, places: Tensor, mask: Tensor, cache: Any, wanted: int
    ) -> Tensor: ...


class Tree:
    """The poem so far is the trunk and each candidate a branch that sees only its own tokens.

    All share one cache, which is never copied for a candidate or reordered between steps.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.cache = model, model.new_cache()
        self.trunk = self.used = 0

    def copy(self) -> "Tree":
        return deepcopy(self, {id(self.model): self.model})

    def extend(self, tokens: list[int]) -> Tensor:
        """Lengthen the trunk. Returns one row of log-probabilities for the next token."""
        first, self.trunk = self.trunk, self.trunk + len(tokens)
        mask = torch.full((len(tokens), self.trunk), UNSEEN).triu(first + 1)
        return self._read(tokens, list(range(first, self.trunk)), mask, 1)

    def branch(
        self, tokens: list[int], paths: list[tuple[int, ...]]
    ) -> tuple[Tensor, list[tuple[int, ...]]]:
        """Add a token to each path of cache slots. Returns what may follow, and the new paths."""
        paths = [(*path, self.used + row) for row, path in enumerate(paths)]
        mask = torch.full((len(tokens), self.used + len(tokens)), UNSEEN)
        mask[:, : self.trunk] = 0
        mask.scatter_(1, torch.tensor(paths), 0)
        places = [self.trunk + len(path) - 1 for path in paths]
        return self._read(tokens, places, mask, len(tokens)), paths

    def prune(self, path: tuple[int, ...]) -> None:
        """Make one branch part of the trunk and forget the others."""
        self.cache.keep(self.trunk, path)
        self.trunk = self.used = self.trunk + len(path)

    def rewind(self, trunk: int) -> None:
        """Forget all but so many tokens."""
        self.trunk = trunk
        self.prune(())

    def _read(self, tokens: list[int], places: list[int], mask: Tensor, wanted: int) -> Tensor:
        self.used = mask.shape[1]
        ids = torch.tensor(tokens)
        return self.model.read(ids, torch.tensor(places), mask, self.cache, wanted).log_softmax(1)
