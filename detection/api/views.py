from typing import Any

from django.shortcuts import get_object_or_404
from django_filters.utils import translate_validation
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from acrostica.api.paging import CursorPagination
from corpora.api.views import RunViewSet, VisibleViewSet
from corpora.models import Corpus, Work
from detection.api import serializers
from detection.filters import CandidateFilter, FindingFilter, ScanFilter
from detection.models import Candidate, Finding, Scan
from detection.models.scans import options_from
from detection.paging import best_first


class ScanViewSet(mixins.DestroyModelMixin, RunViewSet):
    """Rankings of corpora, with all that is needed to repeat them."""

    queryset = Scan.objects.all()
    serializer_class = serializers.ScanSerializer
    filterset_class = ScanFilter

    @extend_schema(request=serializers.NewScanSerializer, responses={202: serializer_class})
    def create(self, request: Request) -> Response:
        """Queue a scan of one of your corpora."""
        from detection.services.scans import start_scan

        given = self.valid(serializers.NewScanSerializer)
        corpus = get_object_or_404(Corpus.objects.visible_to(request.user), pk=given.pop("corpus"))
        self.check_object_permissions(request, corpus)
        scan = start_scan(corpus=corpus, user=request.user, options=options_from(given))
        return Response(self.get_serializer(scan).data, status.HTTP_202_ACCEPTED)

    def perform_destroy(self, scan: Scan) -> None:
        from detection.services.scans import delete_scan

        delete_scan(scan)


class FindingViewSet(VisibleViewSet):
    """Acrostics at their permanent addresses, whichever scans ranked them."""

    queryset = Finding.objects.all()
    serializer_class = serializers.FindingSerializer
    filterset_class = FindingFilter
    lookup_value_regex = "[0-9a-fA-F-]{36}"
    ordering = "pk"

    @extend_schema(request=serializers.NewFindingSerializer, responses={201: serializer_class})
    def create(self, request: Request) -> Response:
        """Record what some lines hide. Recording it again gives the same finding."""
        from detection.services.trials import record_selection

        given = self.valid(serializers.NewFindingSerializer)
        work = get_object_or_404(Work.objects.visible_to(request.user), pk=given["work"])
        finding = record_selection(
            work=work,
            user=request.user,
            first=given["first_line"],
            last=given["last_line"],
            pattern=given["pattern"],
            reading=given.get("reading", ""),
        )
        return Response(self.get_serializer(finding).data, status.HTTP_201_CREATED)


class BestFirst(CursorPagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        cursor, size = request.query_params.get("cursor"), self.get_page_size(request)
        page, following = best_first(queryset, cursor, size, view.chosen.scans)
        address = request.build_absolute_uri()
        self.next = following and replace_query_param(address, "cursor", following)
        return page

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> Any:
        page = super().get_paginated_response_schema(schema)
        del page["properties"]["previous"]
        return page


class CandidateViewSet(VisibleViewSet):
    """Ranked acrostics, best first: by default from the latest finished scan of each corpus."""

    queryset = Candidate.objects.select_related("finding")
    serializer_class = serializers.CandidateSerializer
    filterset_class = CandidateFilter
    pagination_class = BestFirst

    def filter_queryset(self, queryset: Any) -> Any:
        if self.detail:
            return queryset
        self.chosen = self.filterset_class(self.request.query_params, request=self.request)
        if not self.chosen.is_valid():
            raise translate_validation(self.chosen.errors)
        return self.chosen.qs
