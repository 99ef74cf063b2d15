"""What the verdicts on an item come to."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Label(NamedTuple):
    judgement: str
    first_line: int | None
    last_line: int | None
    reading: str
    types: str


def consensus(verdicts: Sequence[Any]) -> Label | None:
    """Their common label, or None if a curator must decide.

    A correction that one makes and none contradicts stands. Two that differ are a disagreement.
    """
    judgements = {verdict.judgement for verdict in verdicts}
    if judgements == {"accidental"}:
        return Label("accidental", None, None, "", "")
    spans = {(v.first_line, v.last_line) for v in verdicts if v.first_line}
    readings = {"".join(v.reading.casefold().split()): v.reading for v in verdicts if v.reading}
    if judgements != {"intentional"} or len(spans) > 1 or len(readings) > 1:
        return None
    first, last = next(iter(spans), (None, None))
    types = "".join(dict.fromkeys("".join(verdict.types for verdict in verdicts)))
    return Label("intentional", first, last, next(iter(readings.values()), ""), types)
