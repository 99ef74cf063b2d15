"""Llama's forward pass with weights in eight bits, for the few rows that a search asks for."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from acrostica.compiled import inlined, kernel, subroutine
from generation.guided.products import (
    BLOCK,
    COLUMNS,
    ROWS,
    Floats,
    Matrix,
    Store,
    add_product,
    project,
)


def suits(config: Mapping[str, Any]) -> bool:
    extras = ("rope_scaling", "rope_parameters", "attention_bias", "mlp_bias")
    return (
        config.get("model_type") == "llama"
        and config.get("hidden_act") == "silu"
        and not any(map(config.get, extras))
        and not any(config[size] % BLOCK for size in ("hidden_size", "intermediate_size"))
        and not _head_width(config) % BLOCK
    )


def _head_width(config: Mapping[str, Any]) -> int:
    return config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]


class Layer(NamedTuple):
    inward_gain: Floats
    inward: Matrix  # to queries, keys and values
    outward: Matrix
    up_gain: Floats
    up: Matrix  # to gates and what they let through
    down: Matrix


class Cache:
    def __init__(self, depth: int, heads: int, width: int) -> None:
        self.keys = np.zeros((depth, heads, width, 0), np.float32)
        self.values = np.zeros((depth, heads, 0, width), np.float32)

    def make_room(self, slots: int) -> None:
        if (lacking := slots - self.keys.shape[3]) > 0:
            more = (0, (lacking // COLUMNS + 7) * COLUMNS)
            self.keys = np.pad(self.keys, [(0, 0), (0, 0), (0, 0), more])
            self.values = np.pad(self.values, [(0, 0), (0, 0), more, (0, 0)])

    def keep(self, first: int, slots: Sequence[int]) -> None:
        """Let these follow the `first` slots, and forget the others."""
        self.keys[..., first : first + len(slots)] = self.keys[..., list(slots)]
        self.values[:, :, first : first + len(slots)] = self.values[:, :, list(slots)]


class Llama:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
        self.shared, self.width = config["num_key_value_heads"], _head_width(config)
        self.epsilon = config["rms_norm_eps"]
        self.speeds = config["rope_theta"] ** -(np.arange(0, self.width, 2) / self.width)
        self.embeddings = weights["model.embed_tokens.weight"]
        quantised = Store(sum(weight.numel() for weight in weights.values())).quantised

        def joined(prefix: str, *names: str) -> Floats:
            return torch.cat([weights[f"{prefix}{name}.weight"] for name in names]).float().numpy()

        def layer(number: int) -> Layer:
            own = f"model.layers.{number}."
            return Layer(
                joined(own, "input_layernorm"),
                quantised(joined(f"{own}self_attn.", "q_proj", "k_proj", "v_proj")),
                quantised(joined(own, "self_attn.o_proj")),
                joined(own, "post_attention_layernorm"),
                quantised(joined(f"{own}mlp.", "gate_proj", "up_proj")),
                quantised(joined(own, "mlp.down_proj")),
            )

        head = "lm_head" if "lm_head.weight" in weights else "model.embed_tokens"
        self.gain, self.head = joined("model.", "norm"), quantised(joined("", head))
        self.layers = list(map(layer, range(config["num_hidden_layers"])))

    def new_cache(self) -> Cache:
        return Cache(len(self.layers), self.shared, self.width)

    def read(self, ids: Tensor, places: Tensor, mask: Tensor, cache: Cache, wanted: int) -> Tensor:
        """The logits after the last `wanted` tokens. `mask` says which cache slots each sees."""
        cache.make_room(mask.shape[1])
        turns = np.exp(1j * places.numpy()[:, None] * self.speeds).astype(np.complex64)
        state, seen = _in_whole_tiles(self.embeddings[ids].float().numpy()), mask.numpy()
        for layer, keys, values in zip(self.layers, cache.keys, cache.values, strict=True):
            _pass_through(layer, state, self.epsilon, turns, seen, keys, values)
        last = _normed(_in_whole_tiles(state[: len(ids)][-wanted:]), self.gain, self.epsilon)
        return torch.from_numpy(project(last, self.head)[:wanted, : len(self.embeddings)])


def _in_whole_tiles(rows: Floats) -> Floats:
    return np.concatenate([rows, np.zeros((-len(rows) % ROWS, rows.shape[1]), np.float32)])


@kernel
def _pass_through(
    layer: Layer,
    state: Floats,
    epsilon: float,
    turns: NDArray[np.complex64],
    mask: Floats,
    keys: Floats,
    values: Floats,
) -> None:
    heads = project(_normed(state, layer.inward_gain, epsilon), layer.inward)
    heads = heads.reshape(len(state), -1, values.shape[2])
    _turn_and_store(heads, turns, mask.shape[1] - len(mask), keys, values)
    _add(state, project(_attended(heads, mask, keys, values), layer.outward))
    both = project(_normed(state, layer.up_gain, epsilon), layer.up)
    gated = np.empty((len(state), both.shape[1] // 2), np.float32)
    for row in range(len(state)):
        gates, passed = both[row], both[row, gated.shape[1] :]
        for place in range(gated.shape[1]):
            small = _exp(-abs(gates[place]))
            share = (small if gates[place] < 0 else np.float32(1)) / (np.float32(1) + small)
            gated[row, place] = gates[place] * share * passed[place]
    _add(state, project(gated, layer.down))


@subroutine
def _turn_and_store(
    heads: Floats, turns: NDArray[np.complex64], first: int, keys: Floats, values: Floats
) -> None:
    """Each token's heads are its queries, then its keys, then its values."""
    shared, half = len(keys), turns.shape[1]
    for row in range(len(turns)):
        for head in range(heads.shape[1] - shared):
            for place in range(half):
                x, y, turn = (
                    heads[row, head, place],
                    heads[row, head, half + place],
                    turns[row, place],
                )
                heads[row, head, place] = x * turn.real - y * turn.imag
                heads[row, head, half + place] = x * turn.imag + y * turn.real
        for head in range(shared):
            for place in range(2 * half):
                keys[head, place, first + row] = heads[row, head - 2 * shared, place]
                values[head, first + row, place] = heads[row, head - shared, place]


@kernel
def _attended(heads: Floats, mask: Floats, keys: Floats, values: Floats) -> Floats:
    count, slots, width = len(heads), mask.shape[1], heads.shape[2]
    queries, scales = heads.shape[1] - 2 * len(keys), np.full(count, width**-0.5, np.float32)
    out, shares = np.zeros((count, queries, width), np.float32), np.zeros(count, np.float32)
    for head in range(queries):
        shared = head * len(keys) // queries
        scores = np.zeros((count, slots + -slots % COLUMNS), np.float32)
        add_product(heads[:, head], keys[shared], scales, scores)
        for row in range(len(mask)):
            shares[row] = 1 / _exponentiate(scores[row], mask[row])
        add_product(scores, values[shared, :slots], shares, out[:, head])
    return out.reshape(count, -1)


@subroutine
def _exponentiate(scores: Floats, mask: Floats) -> float:
    """Softmax, but for dividing by the sum, which is returned."""
    best, total = np.float32(-1e30), np.int64(0)
    for slot in range(len(mask)):
        best = max(best, scores[slot] + mask[slot])
    for slot in range(len(mask)):
        scores[slot] = _exp(scores[slot] + mask[slot] - best)
        total += np.int32(scores[slot] * np.float32(2**24))  # reals would be added one by one
    return float(total) / 2**24


@inlined
def _exp(x: np.float32) -> np.float32:
    """For x up to 0, within 0.00001. The library's takes one number at a time."""
    one, x = np.float32(1), max(x, np.float32(-30)) * np.float32(1 / 64)
    power = one + x * (one + x * (np.float32(1 / 2) + x * np.float32(1 / 6)))
    for _ in range(6):
        power *= power
    return power


@kernel
def _normed(rows: Floats, gain: Floats, epsilon: float) -> Floats:
    out = np.empty_like(rows)
    for row in range(len(rows)):
        squares = np.float32(0)
        for place in range(len(gain)):
            squares += rows[row, place] * rows[row, place]
        scale = np.float32(1 / np.sqrt(squares / len(gain) + epsilon))
        for place in range(len(gain)):
            out[row, place] = rows[row, place] * scale * gain[place]
    return out


@subroutine
def _add(state: Floats, change: Floats) -> None:
    for row in range(len(state)):
        for place in range(state.shape[1]):
            state[row, place] += change[row, place]
