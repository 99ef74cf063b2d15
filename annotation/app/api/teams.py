"""Teams, their members, and their rows of AcrostID."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.decorators import method_decorator
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from acrostica.accounts.links import site_url
from acrostica.sheets import MAX_BYTES
from acrostica.turns import costly
from annotation.app.api import MemberViewSet
from annotation.app.filters import EntryFilter, TeamFilter
from annotation.app.models import CURATING, Entry, Invitation, Membership, Role, Team
from annotation.app.models.teams import check_role, teams_of
from annotation.app.services import acrostid, remarks, teams
from corpora.app.models import Corpus


class TeamSerializer(serializers.ModelSerializer):
    role = serializers.ChoiceField(Role.choices, read_only=True, help_text="Yours.")

    class Meta:
        model = Team
        fields = ["id", "name", "role", "releasing", "release_error", "created"]


class MemberSerializer(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ["id", "team", "user", "role"]
        read_only_fields = ["team"]
        validators: list[Any] = []


class InvitationSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)
    link = serializers.CharField(read_only=True, help_text="Works once, for seven days.")


class UnusedInvitationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Invitation
        fields = ["id", "team", "role", "expires"]


class EntrySerializer(serializers.ModelSerializer):
    class Meta:
        model = Entry
        exclude = ["passage", "row"]


class LabelFilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1, write_only=True)
    created = serializers.IntegerField(read_only=True)
    unchanged = serializers.IntegerField(read_only=True)
    removed = serializers.IntegerField(read_only=True)


class LocatingSerializer(serializers.Serializer):
    corpus = serializers.IntegerField(write_only=True)
    states = serializers.DictField(child=serializers.IntegerField(), read_only=True)


class LanguageSerializer(serializers.Serializer):
    language = serializers.CharField()


class RemarkSerializer(serializers.Serializer):
    digest = serializers.CharField(help_text="SHA-256 of its text.")
    text = serializers.CharField(read_only=True)
    approved = serializers.BooleanField(allow_null=True, help_text="Null while it is unread.")


class RemarksSerializer(serializers.Serializer):
    results = RemarkSerializer(many=True)


class InReleaseSerializer(serializers.Serializer):
    release = serializers.IntegerField(required=False, help_text="Only those of this release.")


class TeamViewSet(
    mixins.CreateModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, MemberViewSet
):
    """The teams that you are in. Whoever creates one is its owner."""

    queryset = Team.objects.all()
    serializer_class = TeamSerializer

    def perform_create(self, serializer: BaseSerializer) -> None:
        serializer.instance = teams.create_team(
            owner=self.request.user, **serializer.validated_data
        )

    def perform_update(self, serializer: BaseSerializer) -> None:
        name = serializer.validated_data.get("name", serializer.instance.name)
        teams.rename_team(team=serializer.instance, name=name, by=self.request.user)

    def perform_destroy(self, team: Team) -> None:
        teams.delete_team(team=team, by=self.request.user)

    @extend_schema(parameters=[InReleaseSerializer], responses=RemarksSerializer)
    @action(detail=True)
    def remarks(self, request: Request, pk: str) -> Response:
        """The evidence, bibliography and reasons that a release could hold. For curators."""
        team = self.get_object()
        check_role(team.role, CURATING)
        asked = self.valid(InReleaseSerializer, request.query_params).get("release")
        release = get_object_or_404(team.releases, pk=asked) if asked else None
        return Response(RemarksSerializer({"results": remarks.remarks(team, release)}).data)

    @extend_schema(request=RemarksSerializer, responses={204: None})
    @remarks.mapping.post
    def review_remarks(self, request: Request, pk: str) -> Response:
        """Approve remarks for public releases, or withhold them from all later ones."""
        team = self.get_object()
        check_role(team.role, CURATING)
        read = self.valid(RemarksSerializer)["results"]
        given = {row["digest"]: row["approved"] for row in read if row["approved"] is not None}
        remarks.review_remarks(team=team, curator=request.user, approved=given)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
    @action(detail=True, methods=["post"])
    def invitations(self, request: Request, pk: str) -> Response:
        """Make a link that lets one person join. For owners."""
        team, role = self.get_object(), self.valid(InvitationSerializer)["role"]
        link = site_url(teams.invite(team=team, role=role, by=request.user), request)
        return Response({"role": role, "link": link}, status.HTTP_201_CREATED)

    @extend_schema(request=LabelFilesSerializer, responses=LabelFilesSerializer)
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    @method_decorator(costly)
    def acrostid(self, request: Request, pk: str) -> Response:
        """Import AcrostID's files, each named after its language. For curators."""
        team, given = self.get_object(), self.valid(LabelFilesSerializer)["files"]
        files = [(file.name, file.read(MAX_BYTES + 1)) for file in given]
        return Response(acrostid.import_labels(team=team, curator=request.user, files=files))

    @extend_schema(parameters=[LanguageSerializer], responses={204: None})
    @acrostid.mapping.delete
    def remove_acrostid(self, request: Request, pk: str) -> Response:
        """Remove the rows of one language. For curators."""
        team, given = self.get_object(), self.valid(LanguageSerializer, request.query_params)
        acrostid.remove_labels(team=team, curator=request.user, **given)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=LocatingSerializer, responses=LocatingSerializer)
    @action(detail=True, methods=["post"])
    @method_decorator(costly)
    def locate(self, request: Request, pk: str) -> Response:
        """Seek the team's AcrostID rows in a corpus. For curators."""
        team, given = self.get_object(), self.valid(LocatingSerializer)
        corpus = get_object_or_404(Corpus.objects.visible_to(request.user), pk=given["corpus"])
        states = acrostid.locate_entries(team=team, curator=request.user, corpus=corpus)
        return Response({"states": states})


class InTeamViewSet(MemberViewSet):
    ordering = "pk"

    def get_queryset(self) -> QuerySet:
        return self.queryset.filter(team__in=teams_of(self.request.user))


class MembershipViewSet(mixins.UpdateModelMixin, mixins.DestroyModelMixin, InTeamViewSet):
    """Who is in your teams. Owners change roles and remove members; anyone may leave."""

    queryset = Membership.objects.select_related("user")
    serializer_class = MemberSerializer
    filterset_class = TeamFilter

    def perform_update(self, serializer: BaseSerializer) -> None:
        role = serializer.validated_data.get("role", serializer.instance.role)
        teams.set_role(member=serializer.instance, role=role, by=self.request.user)

    def perform_destroy(self, member: Membership) -> None:
        teams.set_role(member=member, role=None, by=self.request.user)


class InvitationViewSet(mixins.DestroyModelMixin, InTeamViewSet):
    """The unused invitations of the teams that you own. Deleting one withdraws it."""

    queryset = Invitation.objects.none()
    serializer_class = UnusedInvitationSerializer
    filterset_class = TeamFilter

    def get_queryset(self) -> QuerySet:
        return teams.pending().filter(team__in=teams_of(self.request.user, [Role.OWNER]))

    def perform_destroy(self, invitation: Invitation) -> None:
        teams.revoke(invitation=invitation, by=self.request.user)


class EntryViewSet(InTeamViewSet):
    """The rows of AcrostID that your teams have imported, and where they were located."""

    queryset = Entry.objects.defer("passage")
    serializer_class = EntrySerializer
    filterset_class = EntryFilter
