"""Filters of campaigns, items and verdicts, and the ranking's filter by verdict."""

import django_filters as filters
from django.db.models import OuterRef, QuerySet, Subquery

from annotation.models import Campaign, Entry, Item, Outcome, Verdict
from corpora.filters import IntegerFilter
from detection.filters import Switch

UNLABELLED = "none"


class OutcomeFilter(filters.ChoiceFilter):
    """Candidates by what the user's teams made of them, as far as she may know."""

    def __init__(self) -> None:
        super().__init__(
            "finding",
            label="Verdict",
            choices=[*Outcome.choices, (UNLABELLED, "In no campaign")],
            help_text="The outcome in the latest campaign whose results you may see.",
        )

    def filter(self, candidates: QuerySet, value: str) -> QuerySet:
        if not value:
            return candidates
        items = Item.objects.settled_for(self.parent.request.user)
        if value == UNLABELLED:
            return candidates.exclude(finding__in=items.values("finding"))
        latest = items.filter(finding=OuterRef("finding")).order_by("-campaign").values("pk")[:1]
        chosen = items.filter(outcome=value, pk=Subquery(latest))
        return candidates.filter(finding__in=chosen.values("finding"))


class TeamFilter(filters.FilterSet):
    team = IntegerFilter()


class CampaignFilter(TeamFilter):
    closed = filters.BooleanFilter(widget=Switch)

    class Meta:
        model = Campaign
        fields: list[str] = []


class EntryFilter(TeamFilter):
    class Meta:
        model = Entry
        fields = ["language", "state"]


class ItemFilter(filters.FilterSet):
    campaign = IntegerFilter()
    finding = filters.UUIDFilter()

    class Meta:
        model = Item
        fields = ["kind", "outcome"]


class VerdictFilter(filters.FilterSet):
    """None by finding or kind of item: a blind annotator could pick out the decoys with it."""

    team = IntegerFilter("campaign__team")
    campaign = IntegerFilter()
    item = filters.UUIDFilter()
    scholar = filters.CharFilter("scholar__username")
    counted = filters.BooleanFilter(widget=Switch)

    class Meta:
        model = Verdict
        fields = ["judgement"]
