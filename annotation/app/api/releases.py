"""Releases and their files."""

from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.decorators import method_decorator
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.serializers import BaseSerializer

from acrostica.turns import costly
from annotation.app import downloads
from annotation.app.api import MemberViewSet
from annotation.app.api.teams import TeamSerializer
from annotation.app.filters import TeamFilter
from annotation.app.models import Release, ReleaseFile, Team
from annotation.app.services import releases


class ReleaseFileSerializer(serializers.ModelSerializer):
    url = serializers.SerializerMethodField()

    class Meta:
        model = ReleaseFile
        fields = ["name", "size", "sha256", "url"]

    def get_url(self, file: ReleaseFile) -> str:
        return reverse(
            "api-release-file", [file.release_id, file.name], None, self.context["request"]
        )


class ReleaseSerializer(serializers.ModelSerializer):
    files = ReleaseFileSerializer(many=True, read_only=True)

    class Meta:
        model = Release
        read_only_fields = ["team", "number", "title", "notes", "licence", "checksum", "counts"]
        fields = ["id", *read_only_fields, "public", "created", "files"]
        validators: list[Any] = []


class NewReleaseSerializer(serializers.ModelSerializer):
    team = serializers.IntegerField()

    class Meta:
        model = Release
        fields = ["team", "notes", "licence", "public"]


class ReleaseViewSet(mixins.UpdateModelMixin, MemberViewSet):
    """Your teams' releases, and public ones. A public release and its files need no token."""

    queryset = Release.objects.prefetch_related("files")
    serializer_class = ReleaseSerializer
    filterset_class = TeamFilter

    def get_permissions(self) -> list[Any]:
        return [] if self.action in ("retrieve", "file") else super().get_permissions()

    @extend_schema(
        request=NewReleaseSerializer, responses={201: ReleaseSerializer, 202: TeamSerializer}
    )
    @method_decorator(costly)
    def create(self, request: Request) -> Response:
        """Freeze what the team has imported or settled. For curators.

        A large release is left to a worker (202). It is listed when the team's `releasing` ends.
        """
        given = self.valid(NewReleaseSerializer)
        teams = Team.objects.visible_to(request.user)
        team = get_object_or_404(teams, pk=given.pop("team"))
        if release := releases.request_release(team=team, curator=request.user, **given):
            return Response(self.get_serializer(release).data, status.HTTP_201_CREATED)
        return Response(TeamSerializer(teams.get(pk=team.pk)).data, status.HTTP_202_ACCEPTED)

    def perform_update(self, serializer: BaseSerializer) -> None:
        public = serializer.validated_data.get("public", serializer.instance.public)
        releases.set_public(release=serializer.instance, curator=self.request.user, public=public)

    @extend_schema(
        parameters=[OpenApiParameter("name", str, OpenApiParameter.PATH)],
        responses={(200, "*/*"): bytes},
    )
    @action(detail=True, url_path=r"files/(?P<name>[\w.-]+)")
    def file(self, request: Request, pk: str, name: str) -> StreamingHttpResponse:
        """One file, such as findings.parquet or release.zip. Its ETag is its SHA-256."""
        return downloads.release_file(self.get_object(), name)
