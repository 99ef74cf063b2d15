"""Published claims."""

from typing import Any, cast
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils.decorators import method_decorator
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from acrostica.sheets import MAX_BYTES
from acrostica.tables import TABLE_FORMATS
from acrostica.turns import costly
from corpora.app.api.views import VisibleViewSet
from workbench.api.exports import FILE, FileView
from workbench.claims import register
from workbench.claims.entries import Entry
from workbench.models import Claim
from workbench.pages.claims import odds_file
from workbench.services import claim_odds, claims
from workbench.services.marks import attach_findings

MOST_IDS = 10_000


class ClaimSerializer(serializers.ModelSerializer):
    findings = serializers.SerializerMethodField(help_text="That it marks as published.")
    doubtful_findings = serializers.SerializerMethodField(help_text="That it may mean.")
    odds = serializers.SerializerMethodField(help_text="If it is yours, and has been sought.")

    class Meta:
        model = Claim
        fields = ["id", *Entry._fields, "shared", "findings", "doubtful_findings", "odds"]

    def get_findings(self, claim: Any) -> list[UUID]:
        return [finding.pk for finding in claim.found]

    def get_doubtful_findings(self, claim: Any) -> list[UUID]:
        return [finding.pk for finding in claim.perhaps]

    def get_odds(self, claim: Claim) -> claim_odds.Odds | None:
        return claim.odds if claim.owner_id == self.context["request"].user.pk else None


class RegisteredClaimSerializer(serializers.ModelSerializer):
    class Meta:
        model = Claim
        fields = Entry._fields


class ClaimChoiceSerializer(serializers.Serializer):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        max_length=MOST_IDS,
        required=False,
    )
    all = serializers.BooleanField(default=False, help_text="In place of `ids`: all of yours.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given["all"] == ("ids" in given):
            raise serializers.ValidationError("Give either `ids` or `all`.")
        return given


class ClaimSharingSerializer(ClaimChoiceSerializer):
    shared = serializers.BooleanField()


class ClaimsChangedSerializer(serializers.Serializer):
    changed = serializers.IntegerField()


class ClaimsFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="CSV, TSV or .xlsx, with a column named acrostic.")
    shared = serializers.BooleanField(default=False)


class ClaimsTallySerializer(serializers.Serializer):
    created = serializers.IntegerField()
    unchanged = serializers.IntegerField()


class ClaimViewSet(
    mixins.CreateModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, VisibleViewSet
):
    """Acrostics already in print: your own claims, and those shared with everyone."""

    queryset = Claim.objects.all()
    serializer_class = ClaimSerializer
    permission_classes = [IsAuthenticated]

    def paginate_queryset(self, queryset: Any) -> Any:
        claim_odds.renew_odds(self.request.user)
        return super().paginate_queryset(queryset)

    def get_object(self) -> Claim:
        if (claim := super().get_object()).owner_id == self.request.user.pk:
            claim_odds.renew_odds(self.request.user)
            claim.refresh_from_db()
        return cast(Claim, claim)

    def get_serializer(self, shown: Any = None, **options: Any) -> Any:
        if shown is not None and "data" not in options:
            attach_findings(shown if options.get("many") else [shown], self.request.user)
        return super().get_serializer(shown, **options)

    def perform_create(self, serializer: BaseSerializer) -> None:
        shared = serializer.validated_data.pop("shared", False)
        entry = Entry(**serializer.validated_data)
        self._show(
            serializer, claims.add_claim(owner=self.request.user, entry=entry, shared=shared)
        )

    def perform_update(self, serializer: BaseSerializer) -> None:
        claim, given = self._own(serializer.instance), serializer.validated_data
        shared = given.pop("shared", claim.shared)
        claims.edit_claim(claim, entry=claim.entry._replace(**given), shared=shared)
        self._show(serializer, Claim.objects.get(pk=claim.pk))

    def perform_destroy(self, claim: Claim) -> None:
        chosen = Claim.objects.filter(pk=self._own(claim).pk)
        claims.remove_claims(owner=self.request.user, claims=chosen)

    def _own(self, claim: Claim) -> Claim:
        if claim.owner_id != self.request.user.pk:
            raise PermissionDenied("Only whoever entered a claim may change or remove it.")
        return claim

    def _show(self, serializer: Any, claim: Claim) -> None:
        attach_findings([claim], self.request.user)
        serializer.instance = claim

    @extend_schema(request=ClaimsFileSerializer, responses=ClaimsTallySerializer)
    @action(detail=False, methods=["post"], parser_classes=[MultiPartParser])
    @method_decorator(costly)
    def upload(self, request: Request) -> Response:
        """Add the claims of a spreadsheet, or of one of AcrostID's label files."""
        given = self.valid(ClaimsFileSerializer)
        data = given["file"].read(MAX_BYTES + 1)
        return Response(claims.import_claims(owner=request.user, data=data, shared=given["shared"]))

    @extend_schema(request=ClaimSharingSerializer, responses=ClaimsChangedSerializer)
    @action(detail=False, methods=["post"])
    def share(self, request: Request) -> Response:
        """Share or unshare several of your claims."""
        given = self.valid(ClaimSharingSerializer)
        chosen, shared = _chosen(given), given["shared"]
        count = claims.share_claims(owner=request.user, claims=chosen, shared=shared)
        return Response({"changed": count})

    @extend_schema(request=ClaimChoiceSerializer, responses=ClaimsChangedSerializer)
    @action(detail=False, methods=["post"])
    def remove(self, request: Request) -> Response:
        """Remove several of your claims."""
        chosen = _chosen(self.valid(ClaimChoiceSerializer))
        return Response({"changed": claims.remove_claims(owner=request.user, claims=chosen)})

    @extend_schema(request=None, responses={202: None})
    @action(detail=False, methods=["post"])
    def seek(self, request: Request) -> Response:
        """Seek all your claims in your corpora again."""
        claim_odds.seek_again(owner=request.user)
        return Response(status=status.HTTP_202_ACCEPTED)

    @extend_schema(responses=RegisteredClaimSerializer(many=True))
    @action(detail=False, pagination_class=None, filter_backends=[])
    def register(self, request: Request) -> Response:
        """The claims that come with Acrostica, which count for everyone."""
        return Response([entry._asdict() for entry in register.entries()])


def _chosen(given: dict[str, Any]) -> QuerySet:
    return Claim.objects.all() if given["all"] else Claim.objects.filter(pk__in=given["ids"])


class OddsFile(FileView):
    @extend_schema(
        operation_id="claims_odds",
        parameters=[OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=[*TABLE_FORMATS])],
        responses=FILE,
    )
    def get(self, request: Request, kind: str) -> HttpResponseBase:
        """Your claims, where each was found, and how often chance would give it."""
        return odds_file(request, kind)
