"""Loading a causal language model that can score a tree of continuations."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor
from transformers import AutoTokenizer
from transformers.utils import cached_file

from acrostica.errors import Refusal
from generation.guided import llama
from generation.guided.tree import Model, Tree
from generation.pretrained import fetch
from generation.training import best_device


class AnyModel:
    """Whatever `transformers` can run, at full precision."""

    def __init__(self, model: Any) -> None:
        self.model = model.to(best_device(), torch.float32).eval()

    def new_cache(self) -> "AnyCache":
        return AnyCache()

    def read(self, ids: Tensor, places: Tensor, mask: Tensor, cache: Any, wanted: int) -> Tensor:
        given = {"input_ids": ids, "position_ids": places, "attention_mask": mask[None]}
        inputs = {name: tensor[None].to(self.model.device) for name, tensor in given.items()}
        output = self.model(**inputs, cache=cache.stored, use_cache=True, logits_to_keep=wanted)
        return output.logits[0].cpu()


class AnyCache:
    def __init__(self) -> None:
        from transformers import DynamicCache

        self.stored: Any = DynamicCache()

    def keep(self, first: int, slots: Sequence[int]) -> None:
        kept = [*range(first), *slots]
        for layer in self.stored.layers:
            layer.keys, layer.values = layer.keys[:, :, kept], layer.values[:, :, kept]


def load_model(name: str) -> tuple[Any, Model]:
    """The tokenizer, and the model made ready for small batches."""
    tokenizer = fetch(AutoTokenizer.from_pretrained, name)
    config = json.loads(Path(fetch(cached_file, name, filename="config.json")).read_bytes())
    if best_device().type == "cpu" and llama.suits(config):
        with suppress(Refusal):  # its weights may be in several files
            weights = fetch(cached_file, name, filename="model.safetensors")
            return tokenizer, llama.Llama(config, load_file(weights))
    from transformers import AutoModelForCausalLM

    model = AnyModel(fetch(AutoModelForCausalLM.from_pretrained, name))
    if not can_branch(model, tokenizer.encode("The sun is on the sea", add_special_tokens=False)):
        raise Refusal(f"{name} cannot be guided: it does not take an attention mask and positions.")
    return tokenizer, model


@torch.inference_mode()
def can_branch(model: Model, tokens: list[int]) -> bool:
    """Recurrent models, and a few Transformers, would let one candidate see another."""
    try:
        tree = Tree(model)
        tree.extend(tokens[:2])
        twins, _ = tree.branch([tokens[2]] * 2, [(), ()])
        tree.prune(())
        return torch.allclose(twins, tree.extend(tokens[2:3]).expand(2, -1), atol=0.05)
    except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
        return False
