"""A causal language model that scores a whole tree of continuations in one sequence."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from acrostica.errors import Refusal
from generation.pretrained import fetch
from generation.training import best_device


class PackedLinear(nn.Module):
    """Half-precision weights, full-precision sums: a few rows at a time are bound by memory."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        bias = None if linear.bias is None else linear.bias.detach().float()
        self.packed = torch.ops.quantized.linear_prepack_fp16(linear.weight.detach().float(), bias)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.quantized.linear_dynamic_fp16(inputs, self.packed)


def load_model(name: str) -> tuple[Any, Any]:
    """The tokenizer, and the model made ready for small batches."""
    tokenizer, model = fetch(AutoTokenizer, name), fetch(AutoModelForCausalLM, name)
    device = best_device()
    if device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        linears = {path: part for path, part in model.named_modules() if type(part) is nn.Linear}
        paths = sorted(linears, key=lambda path: -linears[path].weight.numel())
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            for path, packed in zip(
                paths, pool.map(PackedLinear, map(linears.get, paths)), strict=True
            ):
                model.set_submodule(path, packed)
    model = model.to(device, torch.float32).eval()
    if not _can_branch(model, tokenizer.encode("The sun is on the sea", add_special_tokens=False)):
        raise Refusal(f"{name} cannot be guided: it does not take an attention mask and positions.")
    return tokenizer, model


@torch.inference_mode()
def _can_branch(model: Any, tokens: list[int]) -> bool:
    """Recurrent models, and a few Transformers, would let one candidate see another."""
    try:
        tree = Tree(model)
        tree.extend(tokens[:2])
        twins, _ = tree.branch([tokens[2]] * 2, [(), ()])
        tree.prune(())
        return torch.allclose(twins, tree.extend(tokens[2:3]).expand(2, -1), atol=0.05)
    except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
        return False


class Tree:
    """The poem so far is the trunk and each candidate a branch that sees only its own tokens.

    All share one cache, which is never copied for a candidate or reordered between steps.
    """

    def __init__(self, model: Any) -> None:
        self.model = model
        self.cache: Any = DynamicCache()
        self.trunk = 0

    def extend(self, tokens: list[int]) -> Tensor:
        """Lengthen the trunk. Returns one row of log-probabilities for the next token."""
        ids = torch.tensor([tokens], device=self.model.device)
        self.trunk += len(tokens)
        return self._run(input_ids=ids, logits_to_keep=1)

    def branch(
        self, tokens: list[int], paths: list[tuple[int, ...]]
    ) -> tuple[Tensor, list[tuple[int, ...]]]:
        """Add a token to each path of cache slots. Returns what may follow, and the new paths."""
        used = self.cache.get_seq_length()
        paths = [(*path, used + row) for row, path in enumerate(paths)]
        mask = torch.full((len(tokens), used + len(tokens)), torch.finfo(torch.float32).min)
        mask[:, : self.trunk] = 0
        mask.scatter_(1, torch.tensor(paths), 0)
        inputs = {
            "input_ids": torch.tensor([tokens]),
            "position_ids": torch.tensor([[self.trunk + len(path) - 1 for path in paths]]),
            "attention_mask": mask[None, None],
        }
        return self._run(**{name: t.to(self.model.device) for name, t in inputs.items()}), paths

    def prune(self, path: tuple[int, ...]) -> None:
        """Make one branch part of the trunk and forget the others."""
        slots = [*range(self.trunk), *path]
        for layer in self.cache.layers:
            layer.keys, layer.values = layer.keys[:, :, slots], layer.values[:, :, slots]
        self.trunk = len(slots)

    def _run(self, **inputs: Any) -> Tensor:
        logits = self.model(**inputs, cache=self.cache, use_cache=True).logits
        return logits[0].log_softmax(1).cpu()
