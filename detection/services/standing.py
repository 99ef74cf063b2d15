"""What a user knows of findings besides their scores: stars, claims in print and verdicts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import django_filters as filters
from django.apps import apps
from django.contrib.postgres.aggregates import StringAgg
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from detection.filters import CandidateFilter, Switch
from detection.models import Finding, Star


class Standing(NamedTuple):
    starred: bool
    published: bool
    verdict: str


def standings(findings: Sequence[Finding], user: Any) -> list[Standing]:
    from detection.services.claims import published_keys

    ids = [finding.pk for finding in findings]
    stars = Star.objects.filter(scholar=user, finding__in=ids)
    starred = set(stars.values_list("finding", flat=True))
    published = set(published_keys(user, {finding.copy_key for finding in findings}))
    # Annotation decides what a user may know, so that no badge gives away a blind campaign.
    settled = apps.get_model("annotation", "Item").objects.settled_for(user)
    outcomes = (
        settled.filter(finding__in=ids).order_by("campaign").values_list("finding", "outcome")
    )
    verdicts = dict(outcomes)
    return [
        Standing(f.pk in starred, f.copy_key in published, verdicts.get(f.pk, "")) for f in findings
    ]


class Either(filters.BooleanFilter):
    """True keeps the candidates that meet `condition`, and false keeps the others."""

    def __init__(self, condition: Any, help_text: str) -> None:
        super().__init__("finding", widget=Switch, help_text=help_text)
        self.condition = condition

    def filter(self, candidates: QuerySet, value: bool | None) -> QuerySet:
        if value is None:
            return candidates
        condition = self.condition(self.parent.request.user)
        return candidates.filter(condition if value else ~condition)


def _unpublished(user: Any) -> Q:
    from detection.services.claims import published_keys

    # One array, which the planner can count: given a subquery it reads every candidate.
    keys = published_keys(user).aggregate(keys=StringAgg("finding__copy_key", ",", default=""))
    listed = RawSQL("SELECT unnest(string_to_array(%s, ','))", [keys["keys"]])
    return ~Q(finding__copy_key__in=listed)


def _starred(user: Any) -> Q:
    return Q(finding__in=Star.objects.filter(scholar=user).values("finding"))


def add_filters() -> None:
    CandidateFilter.base_filters.update(
        unpublished=Either(_unpublished, "In none of the published claims that you may see."),
        starred=Either(_starred, "Starred by you."),
    )
