"""Verdicts, the items that they are about, and curators' decisions."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.decorators import method_decorator
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import ChoiceField, Serializer

from acrostica.responses import attachment
from acrostica.sheets import csv_chunks, jsonl_chunks
from acrostica.turns import costly
from annotation.app.api import MemberViewSet, serializers
from annotation.app.filters import ItemFilter, VerdictFilter
from annotation.app.models import Campaign, Item, Verdict
from annotation.app.services.adjudication import decide
from annotation.app.services.labelling import record_verdict

EXPORTS = {"csv": "text/csv", "jsonl": "application/jsonl"}
EXPORTED = [name for name in serializers.VerdictSerializer.Meta.fields if name != "submission"]


class VerdictExportSerializer(Serializer):
    format = ChoiceField(list(EXPORTS), default="jsonl")


class VerdictViewSet(MemberViewSet):
    """Your own verdicts, and all those of the campaigns whose results you may see."""

    queryset = Verdict.objects.select_related("scholar").with_counted()
    serializer_class = serializers.VerdictSerializer
    filterset_class = VerdictFilter
    ordering = "pk"

    @extend_schema(responses={201: serializer_class, 200: serializer_class})
    def create(self, request: Request) -> Response:
        """Judge an item, skip it, or withdraw your verdict. A repeat adds nothing (200)."""
        serializer = self.get_serializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        given, user = dict(serializer.validated_data), request.user
        item = given.pop("item_id")
        campaign = get_object_or_404(Campaign.objects.visible_to(user), items=item)
        verdict, new = record_verdict(campaign=campaign, item=item, scholar=user, **given)
        code = status.HTTP_201_CREATED if new else status.HTTP_200_OK
        return Response(serializer.to_representation(verdict), code)

    @extend_schema(
        parameters=[VerdictExportSerializer],
        filters=True,
        responses={(200, media_type): bytes for media_type in EXPORTS.values()},
    )
    @action(detail=False)
    @method_decorator(costly)
    def export(self, request: Request) -> StreamingHttpResponse:
        """All the verdicts that match, streamed."""
        format = self.valid(VerdictExportSerializer, request.query_params)["format"]
        columns = ["scholar__username" if name == "scholar" else name for name in EXPORTED]
        verdicts = self.filter_queryset(self.get_queryset()).order_by("pk").values_list(*columns)

        def rows() -> Any:
            with transaction.atomic():  # or Postgres would copy the whole result before a row came
                for values in verdicts.iterator(2000):
                    yield dict(zip(EXPORTED, values, strict=True))

        return StreamingHttpResponse(
            csv_chunks(EXPORTED, rows()) if format == "csv" else jsonl_chunks(rows()),
            headers=attachment(f"verdicts.{format}", EXPORTS[format]),
        )


class ItemViewSet(MemberViewSet):
    """Items with their ranks and outcomes. Annotators see none of a blind campaign here."""

    queryset = Item.objects.select_related("decision__curator")
    serializer_class = serializers.ItemSerializer
    filterset_class = ItemFilter
    lookup_value_regex = "[0-9a-fA-F-]{36}"
    ordering = "pk"

    def get_queryset(self) -> QuerySet:
        return self.queryset.unveiled_to(self.request.user)

    @extend_schema(
        request=serializers.DecisionSerializer, responses={201: serializers.DecisionSerializer}
    )
    @action(detail=True, methods=["post"])
    def decisions(self, request: Request, pk: str) -> Response:
        """Settle the item. For curators."""
        item, given = self.get_object(), self.valid(serializers.DecisionSerializer)
        decision = decide(item=item, curator=request.user, **given)
        return Response(serializers.DecisionSerializer(decision).data, status.HTTP_201_CREATED)
