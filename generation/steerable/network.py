"""The encoder and decoder that turn a line and its controls into the next line."""

from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from generation import storage
from generation.steerable.vocabulary import END, LONGEST, PAD, START, Controls, Vocabulary
from generation.training import padded


class Size(NamedTuple):
    width: int
    heads: int
    inner: int
    encoders: int
    decoders: int
    dropout: float


class Transformer(nn.Module):
    traits: Tensor

    def __init__(self, vocabulary: Vocabulary, size: Size) -> None:
        super().__init__()
        self.vocabulary, self.size = vocabulary, size
        self.register_buffer("traits", torch.tensor(vocabulary.traits()), persistent=False)
        self.tokens = nn.Embedding(len(vocabulary.ids), size.width)
        self.places = nn.Embedding(2 * LONGEST + 1, size.width)
        nn.init.normal_(self.tokens.weight, std=0.2)
        nn.init.normal_(self.places.weight, std=0.5)
        shape = size.width, size.heads, size.inner, size.dropout
        self.encoders = nn.ModuleList(
            nn.TransformerEncoderLayer(*shape, batch_first=True, norm_first=True)
            for _ in range(size.encoders)
        )
        self.decoders = nn.ModuleList(
            nn.TransformerDecoderLayer(*shape, batch_first=True, norm_first=True)
            for _ in range(size.decoders)
        )
        self.encoded, self.decoded = nn.LayerNorm(size.width), nn.LayerNorm(size.width)
        self.bias = nn.Parameter(torch.zeros(len(vocabulary.written)))

    @classmethod
    def load(cls, path: Path) -> tuple[Self, list[str]]:
        """The network, and the training lines among which a theme finds its opening."""
        tensors, about = storage.load(path, "steerable")
        vocabulary = Vocabulary(about["language"], about["words"], about["rhymes"])
        network = cls(vocabulary, Size(*about["size"]))
        network.load_state_dict(tensors)
        return network.eval(), about["openings"].split()

    def save(self, path: Path, openings: list[str]) -> None:
        about = {
            "engine": "steerable",
            "language": self.vocabulary.language,
            "words": self.vocabulary.words,
            "rhymes": self.vocabulary.rhymes,
            "size": self.size,
            "openings": " ".join(openings),
        }
        storage.save(path, storage.halved(self.state_dict()), about)

    def embed(self, ids: Tensor) -> Tensor:
        rows = functional.embedding_bag(self.traits[ids.flatten()], self.tokens.weight, mode="sum")
        return rows.view(*ids.shape, -1)

    def encode(self, prompts: list[tuple[list[str], Controls]]) -> tuple[Tensor, Tensor]:
        sources = [self.vocabulary.source(*prompt) for prompt in prompts]
        ids, places = (padded(list(rows), self.bias.device) for rows in zip(*sources, strict=True))
        states = self.embed(ids) + self.places(places)
        for layer in self.encoders:
            states = layer(states, src_key_padding_mask=ids == PAD)
        return self.encoded(states), ids == PAD

    def decode(self, ids: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        states = self.embed(ids) + self.places.weight[: ids.shape[1]]
        causal = nn.Transformer.generate_square_subsequent_mask(ids.shape[1], ids.device)
        for layer in self.decoders:
            states = layer(states, memory, causal, None, None, padding, tgt_is_causal=True)
        return self.decoded(states) * (4 / self.size.width**0.5)

    @torch.inference_mode()
    def write(
        self, prompts: list[tuple[list[str], Controls]], random: torch.Generator
    ) -> list[tuple[list[str], float]]:
        """A line for each prompt, with its log-probability. Nothing masks or mends the words."""
        memory, padding = self.encode(prompts)
        table = self.embed(torch.arange(len(self.bias)))
        ids = torch.full((len(prompts), LONGEST + 2), END)
        ids[:, 0] = START
        scores = torch.zeros(len(prompts))
        rows = torch.arange(len(prompts))
        for place in range(1, LONGEST + 2):
            states = self.decode(ids[rows, :place], memory[rows], padding[rows])[:, -1]
            best, words = functional.linear(states, table, self.bias).log_softmax(1).topk(40)
            weights = ((best - best[:, :1]) / 0.8).exp()
            drawn = torch.multinomial(weights * (weights > 0.05), 1, generator=random)
            ids[rows, place] = words.gather(1, drawn)[:, 0]
            scores[rows] += best.gather(1, drawn)[:, 0]
            rows = rows[ids[rows, place] != END]
            if not len(rows):
                break
        lines = zip(ids[:, 1:].tolist(), prompts, scores.tolist(), strict=True)
        return [(self.vocabulary.decode(line, asked), score) for line, (_, asked), score in lines]
