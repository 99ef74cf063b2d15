"""The bidirectional LSTM that gives silver topics to poems that have none."""

from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from generation.poet.network import END, START, LanguageModel
from generation.poet.stanzas import Stanza
from generation.training import Run, padded


class TopicPredictor(nn.Module):
    def __init__(self, width: int, hidden: int, topics: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, hidden, batch_first=True, bidirectional=True)
        self.out = nn.Linear(2 * hidden, topics)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.out(self.lstm(5 * vectors)[0].amax(1))


def predict_topics(
    run: Run,
    model: LanguageModel,
    gold: list[Stanza],
    others: list[Stanza],
    hidden: int,
    steps: int,
) -> list[str]:
    """Learn from the stanzas that have topics, and name the likeliest for each of the others."""
    topics = sorted({stanza.topic for stanza in gold})
    predictor = TopicPredictor(model.vectors.shape[1], hidden, len(topics))

    def logits_of(stanzas: list[Stanza]) -> Tensor:
        rows = [[i for line in stanza.lines for i in model.encode(line)] for stanza in stanzas]
        ids = padded([[START, *row, END] for row in rows], model.vectors.device)
        return predictor(model.vectors[ids].to(predictor.out.bias.device))

    def loss_of(random: Random) -> Tensor:
        batch = random.choices(gold, k=64)
        logits = logits_of(batch)
        labels = torch.tensor([topics.index(stanza.topic) for stanza in batch])
        return functional.cross_entropy(logits, labels.to(logits.device))

    run.fit("topics", predictor, loss_of, steps)
    with torch.no_grad():
        batches = (others[start : start + 256] for start in range(0, len(others), 256))
        return [topics[best] for batch in batches for best in logits_of(batch).argmax(1).tolist()]
