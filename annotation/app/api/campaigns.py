"""Campaigns: setting them up, taking work from them, and their results."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.decorators import method_decorator
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from acrostica.sheets import MAX_BYTES
from acrostica.turns import costly
from annotation.app import downloads, feedback, results
from annotation.app.api import MemberViewSet, serializers
from annotation.app.filters import CampaignFilter
from annotation.app.models import LABELLING, Campaign, Item, Team
from annotation.app.models.teams import check_role
from annotation.app.services import campaigns, labelling, sheets
from annotation.passages import shown
from annotation.spans import respanned
from corpora.app.models import Corpus


def task(item: Item, campaign: Campaign) -> dict[str, Any]:
    """An item as it is handed out."""
    handed: dict[str, Any] = {"id": item.pk, "passage": item.passage}
    if not campaign.blind:
        given = item.seats.exclude(verdict=None).values_list(
            "scholar__username", "verdict__judgement"
        )
        handed["hints"] = {"rank": item.rank, "score": item.score, "judgements": dict(given)}
    return handed


class CampaignViewSet(mixins.UpdateModelMixin, mixins.DestroyModelMixin, MemberViewSet):
    """The campaigns of your teams. Curators create and change them."""

    queryset = Campaign.objects.all()
    serializer_class = serializers.CampaignDetailSerializer
    filterset_class = CampaignFilter

    def get_serializer_class(self) -> type[serializers.CampaignSerializer]:
        return serializers.CampaignSerializer if self.action == "list" else self.serializer_class

    @extend_schema(request=serializers.NewCampaignSerializer, responses={201: serializer_class})
    @method_decorator(costly)
    def create(self, request: Request) -> Response:
        """Pick candidates for the team to label."""
        given, user = self.valid(serializers.NewCampaignSerializer), request.user
        given["team"] = get_object_or_404(Team.objects.visible_to(user), pk=given["team"])
        given["corpus"] = get_object_or_404(Corpus.objects.visible_to(user), pk=given["corpus"])
        campaign = campaigns.create_campaign(curator=user, **given)
        return Response(self.get_serializer(campaign).data, status.HTTP_201_CREATED)

    def perform_update(self, serializer: BaseSerializer) -> None:
        campaigns.update_campaign(
            campaign=serializer.instance, curator=self.request.user, **serializer.validated_data
        )

    def perform_destroy(self, campaign: Campaign) -> None:
        campaigns.delete_campaign(campaign=campaign, curator=self.request.user)

    @extend_schema(
        request=serializers.NextItemsSerializer, responses=serializers.NextItemsSerializer
    )
    @action(detail=True, methods=["post"])
    def next(self, request: Request, pk: str) -> Response:
        """Take items to label. They are yours for ten minutes; asking again renews them."""
        campaign, given = self.get_object(), self.valid(serializers.NextItemsSerializer)
        items = labelling.hand_out(campaign=campaign, scholar=request.user, **given)
        tasks = [task(item, campaign) for item in items]
        return Response({"results": serializers.TaskSerializer(tasks, many=True).data})

    @extend_schema(parameters=[serializers.SpanSerializer], responses=serializers.PassageSerializer)
    @action(detail=True)
    def span(self, request: Request, pk: str) -> Response:
        """An item's passage with another span, and what the pattern reads there."""
        campaign = self.get_object()
        check_role(campaign.role, LABELLING)
        given = self.valid(serializers.SpanSerializer, request.query_params)
        passage = labelling.item_of(campaign, given["item"]).passage
        return Response(shown(respanned(passage, given["first_line"], given["last_line"])))

    @extend_schema(request=None, responses=serializers.GivenBackSerializer)
    @action(detail=True, methods=["post"], url_path="give-back")
    def give_back(self, request: Request, pk: str) -> Response:
        """Let others have the items that you hold, on the page or in sheets."""
        return Response(
            {"items": labelling.give_back(campaign=self.get_object(), scholar=request.user)}
        )

    @extend_schema(
        request=serializers.SheetSerializer,
        responses={(200, kind): bytes for kind in sheets.FORMATS.values()},
    )
    @action(detail=True, methods=["post"])
    def sheet(self, request: Request, pk: str) -> HttpResponse:
        """Take a sheet of items to label offline. They are yours for two weeks."""
        campaign = self.get_object()
        return downloads.sheet(campaign, request.user, **self.valid(serializers.SheetSerializer))

    @extend_schema(
        request=serializers.FilledSheetSerializer, responses=serializers.FilledSheetSerializer
    )
    @action(detail=True, methods=["post"], url_path="import", parser_classes=[MultiPartParser])
    def import_sheet(self, request: Request, pk: str) -> Response:
        """Hand in a sheet. If a row is wrong, nothing is recorded."""
        campaign = self.get_object()
        data = self.valid(serializers.FilledSheetSerializer)["file"].read(MAX_BYTES + 1)
        return Response(sheets.import_sheet(campaign=campaign, scholar=request.user, data=data))

    @extend_schema(responses=serializers.ProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """How many verdicts are wanted, and how many given."""
        return Response(results.progress(self.get_object(), request.user)._asdict())

    @extend_schema(responses=serializers.AgreementSerializer)
    @action(detail=True)
    def agreement(self, request: Request, pk: str) -> Response:
        """Alpha, pairwise kappa, and each annotator's record on decoys and known acrostics."""
        return Response(serializers.AgreementSerializer(results.results(self.get_object())).data)

    @extend_schema(responses=serializers.FeedbackSerializer)
    @action(detail=True)
    def feedback(self, request: Request, pk: str) -> Response:
        """Precision by rank, the acrostics still unlabelled, and a reranking if it is a gain."""
        found = feedback.feedback(self.get_object(), request.user)
        return Response(serializers.FeedbackSerializer(found).data)
