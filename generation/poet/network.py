"""The LSTM language model, conditioned on topic, acrostic letters and number of lines."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from generation.poet.stanzas import MOST_LINES, Stanza
from generation.training import padded

SPECIAL = ["<pad>", "<start>", "<line>", "<end>", "<unknown>"]
PAD, START, LINE, END, UNKNOWN = range(len(SPECIAL))
State = tuple[Tensor, Tensor] | None


class Size(NamedTuple):
    embedding: int
    hidden: int
    layers: int
    dropout: float


def letter_number(letter: str) -> int:
    """From 1 to 26; 0 pads."""
    return ord(letter) - ord("a") + 1 if "a" <= letter <= "z" else 0


class LanguageModel(nn.Module):
    vectors: Tensor
    initials: Tensor

    def __init__(self, words: list[str], written: int, vectors: Tensor, size: Size) -> None:
        """It writes the first `written` of the words; the rest have vectors to serve as topics."""
        super().__init__()
        self.words, self.written, self.size = words, written, size
        self.ids = {word: number for number, word in enumerate(words)}
        initials = torch.tensor([letter_number(word[0]) for word in words[:written]])
        self.register_buffer("vectors", vectors.float(), persistent=False)
        self.register_buffer("initials", initials, persistent=False)
        width, side = vectors.shape[1], size.embedding // 2
        self.from_vector = nn.Linear(width, size.embedding, bias=False)
        self.own = nn.Embedding(written, size.embedding)
        self.initial = nn.Embedding(27, size.embedding)
        self.condition = nn.Linear(width + MOST_LINES * 27 + 1, side)
        self.letter_due = nn.Embedding(27, side)
        self.lines_left = nn.Embedding(MOST_LINES + 1, side)
        between = size.dropout if size.layers > 1 else 0
        self.lstm = nn.LSTM(
            size.embedding + side, size.hidden, size.layers, batch_first=True, dropout=between
        )
        self.dropout = nn.Dropout(size.dropout)
        self.out = nn.Linear(size.hidden + side, size.embedding)
        self.bias = nn.Parameter(torch.zeros(written))
        for table in (self.own, self.initial, self.letter_due, self.lines_left):
            nn.init.normal_(table.weight, std=0.1)

    def embed(self, ids: Tensor) -> Tensor:
        fixed = self.from_vector(self.vectors[ids])
        return fixed + self.own(ids) + self.initial(self.initials[ids])

    def table(self) -> Tensor:
        return self.embed(torch.arange(self.written, device=self.bias.device))

    def conditions(self, topics: list[str], acrostics: list[str]) -> tuple[Tensor, Tensor]:
        """The paper's three inputs in one vector, and the numbers of the acrostic's letters."""
        numbers = [[*map(letter_number, word.ljust(MOST_LINES + 1))] for word in acrostics]
        letters = torch.tensor(numbers, device=self.bias.device)
        topic = self.vectors[[self.ids.get(topic, PAD) for topic in topics]]
        one_hot = functional.one_hot(letters[:, :MOST_LINES], 27).flatten(1)
        count = (letters > 0).sum(1, keepdim=True) / MOST_LINES
        return self.condition(torch.cat([3 * topic, one_hot / 3, count], 1)), letters

    def forward(
        self, ids: Tensor, lines: Tensor, conditions: tuple[Tensor, Tensor], state: State = None
    ) -> tuple[Tensor, State]:
        """The states after `ids`; `lines` numbers the line of the token that follows each."""
        condition, letters = conditions
        # A small LSTM cannot learn to look these two up in the one-hot matrix.
        due = letters.gather(1, lines) * ((ids == START) | (ids == LINE))
        left = ((letters > 0).sum(1, keepdim=True) - lines).clamp(min=0)
        side = condition[:, None] + self.letter_due(due) + self.lines_left(left)
        states, state = self.lstm(torch.cat([self.dropout(self.embed(ids)), side], 2), state)
        return self.out(torch.cat([self.dropout(states), side], 2)), state

    def encode(self, tokens: list[str]) -> list[int]:
        ids = (self.ids.get(token, UNKNOWN) for token in tokens)
        return [number if number < self.written else UNKNOWN for number in ids]

    def read(self, stanzas: list[Stanza], topics: list[str]) -> tuple[Tensor, Tensor]:
        """The state before each token of the stanzas, and that token."""
        rows = [[i for line in s.lines for i in (*self.encode(line), LINE)] for s in stanzas]
        ids = padded([[START, *row[:-1], END] for row in rows], self.bias.device)
        conditions = self.conditions(topics, [stanza.initials for stanza in stanzas])
        states, _ = self(ids[:, :-1], (ids[:, :-1] == LINE).cumsum(1), conditions)
        written = ids[:, 1:] != PAD
        return states[written], ids[:, 1:][written]

    @torch.no_grad()
    def perplexity(self, stanzas: list[Stanza], with_topics: bool) -> float:
        table, losses = self.table(), []
        for start in range(0, len(stanzas), 32):
            batch = stanzas[start : start + 32]
            states, targets = self.read(batch, [s.topic if with_topics else "" for s in batch])
            logits = functional.linear(states, table, self.bias)
            losses.append(functional.cross_entropy(logits, targets, reduction="none"))
        return torch.cat(losses).mean().exp().item()
