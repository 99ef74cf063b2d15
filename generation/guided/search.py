"""Stochastic beam search for one line, with its finished candidates reranked for fluency."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from generation.guided.rules import Draft, Rules
from generation.guided.tree import Tree

NOISE = 0.25  # of Gumbel noise on each token: what makes one seed's poem differ from another's
MARGIN = 6.0  # a token that is so much worse than the best is not tried
SIBLINGS = 3  # the most candidates that one may give rise to in a step
LAST_WORD = 0.5  # extra weight on the end of the line, where a forced rhyme would show
COMPLETE = 2.5  # the weight of the log-probability that the line ends there
USUAL_END = -0.25  # that log-probability, after a good last word
CLOSING = 0.4  # the share of the beam that is kept for last words


class Candidate(NamedTuple):
    draft: Draft
    path: tuple[int, ...] = ()
    score: float = 0.0  # log-probability less costs
    luck: float = 0.0
    word_score: float = 0.0  # log-probability of its last word
    closing: bool = False  # that word has paid for ending the line


class Finished(NamedTuple):
    fluency: float
    text: str
    path: tuple[int, ...]
    stop: int  # the token of its punctuation, which is not yet in the cache


def search_line(
    tree: Tree,
    start: Tensor,
    rules: Rules,
    width: int,
    random: np.random.Generator,
) -> list[Finished]:
    """Every line that the beam finishes, the most fluent first."""
    beam, scores = [Candidate(Draft())], start.numpy()
    finished: list[Finished] = []
    while True:
        length, best = len(beam[0].path) + 1, max(finished).fluency if finished else -np.inf
        # Only those are read that are likely to beat the best finished line.
        closing = _expand(beam, scores, rules, True, width, random)
        closing = [s for s in closing if _fluency(s.score, s.word_score, USUAL_END, length) > best]
        going_on = _expand(beam, scores, rules, False, width, random)
        going_on = [step for step in going_on if step.score / (length + 1) > best]
        # Last words have places of their own, or likelier words would always crowd them out.
        closing = closing[: max(math.ceil(CLOSING * width), width - len(going_on))]
        chosen = dict.fromkeys(closing)
        for step in going_on:
            if len(chosen) < width and all(step[1:3] != other[1:3] for other in closing):
                chosen[step] = None
        if not chosen:
            return sorted(finished, reverse=True)
        tokens = [step.token for step in chosen]
        next_scores, paths = tree.branch(tokens, [beam[step.parent].path for step in chosen])
        beam = [
            _grow(beam[step.parent], step, path, rules)
            for step, path in zip(chosen, paths, strict=True)
        ]
        scores = next_scores.numpy()
        for candidate, row in zip(beam, scores, strict=True):
            if ended := rules.finish(candidate.draft):
                finished.append(_finish(candidate, *ended, row, rules))


class Step(NamedTuple):
    rank: float
    parent: int
    token: int
    score: float
    word_score: float
    closing: bool


def _expand(
    beam: list[Candidate],
    scores: NDArray[np.float32],
    rules: Rules,
    closing: bool,
    width: int,
    random: np.random.Generator,
) -> list[Step]:
    steps = []
    for parent, candidate in enumerate(beam):
        costs = rules.choices(candidate.draft, closing)
        gains = scores[parent, : len(costs)] - costs
        tokens = np.flatnonzero(gains > gains.max() - MARGIN)
        totals = candidate.score + gains[tokens].astype(float)
        ranks = totals + candidate.luck / 2 + NOISE * random.gumbel(size=len(tokens))
        for i in np.argsort(-ranks)[: SIBLINGS if len(beam) > 1 else width]:
            word_score = float(scores[parent, tokens[i]])
            steps.append(Step(ranks[i], parent, int(tokens[i]), totals[i], word_score, closing))
    return sorted(steps, reverse=True)


def _grow(parent: Candidate, step: Step, path: tuple[int, ...], rules: Rules) -> Candidate:
    draft = rules.advance(parent.draft, step.token)
    word_score = step.word_score + (parent.word_score if draft.depth > 1 else 0)
    closing = parent.closing if draft.depth > 1 else step.closing
    return Candidate(draft, path, step.score, step.rank - step.score, word_score, closing)


def _finish(
    candidate: Candidate,
    text: str,
    cost: float,
    row: NDArray[np.float32],
    rules: Rules,
) -> Finished:
    tokens = rules.stops
    stop = max(tokens, key=lambda mark: row[tokens[mark]])
    complete = float(np.logaddexp.reduce(row[list(tokens.values())]))
    score = candidate.score - cost * (not candidate.closing)
    fluency = _fluency(score, candidate.word_score, complete, len(candidate.path))
    return Finished(fluency, text + stop, candidate.path, tokens[stop])


def _fluency(score: float, word_score: float, complete: float, length: int) -> float:
    return (score + LAST_WORD * word_score + COMPLETE * complete) / (length + 1)
