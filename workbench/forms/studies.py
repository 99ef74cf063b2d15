"""Designing a study, and choosing among the words of a census."""

from dataclasses import fields
from typing import Any

from django import forms

from acrostica.forms import PageForm
from detection.patterns import PATTERNS
from detection.studies import criteria, design
from detection.studies.criteria import COMMON, LONGEST, MARGIN, SHORTEST, Criteria
from detection.studies.design import Design


def _letters(label: str, initial: int | None = None) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, required=False, initial=initial, min_value=SHORTEST, max_value=LONGEST
    )


def _choice(label: str, names: Any, *labels: str, **more: Any) -> forms.ChoiceField:
    choices = list(zip(names, labels, strict=True))
    return forms.ChoiceField(label=label, choices=choices, required=False, **more)


def _given(form: forms.Form, kind: Any) -> dict[str, Any]:
    """The fields of a dataclass that the form has and that were not left empty."""
    given = {field.name: form.cleaned_data.get(field.name) for field in fields(kind)}
    return {name: value for name, value in given.items() if value not in (None, "")}


class CensusForm(PageForm):
    pattern = _choice(
        "Pattern", criteria.COUNTABLE, *(PATTERNS[name].description for name in criteria.COUNTABLE)
    )
    shortest = _letters("Fewest letters", Criteria.shortest)

    def criteria(self, **settled: Any) -> Criteria:
        return Criteria(**settled | _given(self, Criteria))


class WordsForm(CensusForm):
    longest = _letters("Most letters")
    rarity = _choice(
        "Rarity",
        criteria.RARITIES,
        *("Any", f"Common: {COMMON} or more in a million", f"Rare: under {COMMON} in a million"),
    )
    names = _choice("Names", criteria.NAMES, "Included", "Names only", "No names")
    place = _choice(
        "Place in the poem",
        criteria.PLACES,
        *("Anywhere", "At its opening", "At its close", "At either", "Where a sentence begins"),
    )
    echo = forms.BooleanField(
        label="Only with an echo",
        required=False,
        help_text=f"A form of the word stands within {MARGIN} lines, as Martem does for MARS.",
    )


class FilterForm(WordsForm):
    pattern = None  # type: ignore[assignment]
    word = forms.CharField(label="This word", required=False, max_length=100)


class RecordWordForm(PageForm):
    reading = forms.CharField(label="Your reading", max_length=2000)


class StudyForm(WordsForm):
    question = forms.CharField(
        label="Your question",
        required=False,
        max_length=300,
        widget=forms.TextInput({"placeholder": "Does Ovid hide more words than chance gives?"}),
    )
    by = _choice("Group by", design.GROUPINGS, "Author", "Work", "Period")
    span = forms.IntegerField(label="Years in a period", required=False, initial=Design.span)
    fewest_lines = forms.IntegerField(label="Fewest lines in a group", required=False)
    statistic = _choice(
        "Statistic",
        design.STATISTICS,
        *("Count weighted by length", "Plain count"),
        help_text="Weighted, the shortest words count 1 and each further letter adds 1. That finds "
        "a few long words which the plain count would lose among short accidents.",
    )
    shuffles = forms.IntegerField(
        required=False,
        widget=forms.NumberInput({"placeholder": f"{design.USUAL_SHUFFLES} or more"}),
    )
    seed = forms.IntegerField(required=False, initial=Design.seed)

    @property
    def design(self) -> Design:
        return Design(self.criteria(), **_given(self, Design))

    def words(self) -> list[forms.BoundField]:
        return [self[name] for name in ("shortest", "longest", "rarity", "names", "place")]

    def test(self) -> list[forms.BoundField]:
        return [self[name] for name in ("by", "span", "fewest_lines", "shuffles", "seed")]
