"""Searching for a word, and one of its hits."""

from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, re_path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from acrostica.tables import TABLE_FORMATS
from acrostica.turns import costly
from corpora.app.api.scopes import ScopeSerializer
from corpora.app.api.views import validated
from corpora.app.models import StoredWork
from corpora.scope import FORMS, Scope
from detection.app.api.serializers import CellSerializer, FindingSerializer, QuotedLineSerializer
from detection.app.services import search as service
from detection.options import PATTERN_NAMES
from detection.search import explanation
from detection.search.query import INDEXED, WIDEST_GAP, Query
from detection.search.tables import TABLES
from workbench.api.exports import FILE, FileView
from workbench.search_files import TABLE_FORMAT, table_file
from workbench.services import hits


class WordSerializer(serializers.Serializer):
    q = serializers.CharField(
        help_text=f"A word, or several with commas between. "
        f"? stands for any letter, and * for up to {WIDEST_GAP}."
    )
    pattern = serializers.ListField(
        child=serializers.ChoiceField(PATTERN_NAMES), required=False, help_text="By default, three."
    )
    one_error = serializers.BooleanField(
        default=False, help_text="Allow a wrong, missing or intruding letter."
    )
    old_spellings = serializers.BooleanField(default=False)


class SearchSerializer(WordSerializer):
    corpus = serializers.IntegerField(required=False)
    work = serializers.IntegerField(required=False)
    title = serializers.CharField(required=False, help_text="Part of the title or of the author.")


class TableSerializer(SearchSerializer):
    table = serializers.ChoiceField(TABLES, default=TABLES[0])


class SearchPageSerializer(SearchSerializer):
    offset = serializers.IntegerField(default=0, min_value=0, max_value=10**7)
    page_size = serializers.IntegerField(default=50, min_value=1, max_value=1000)


class HitAddressSerializer(WordSerializer):
    at = serializers.CharField(help_text="As in the `url` of a search's hit.")
    form = serializers.ChoiceField(list(FORMS), default="", help_text="Likewise.")


class WordCountSerializer(serializers.Serializer):
    word = serializers.CharField()
    found = serializers.IntegerField()
    expected = serializers.FloatField()


class PatternCountSerializer(serializers.Serializer):
    word = serializers.CharField()
    pattern = serializers.CharField()
    language = serializers.CharField()
    found = serializers.IntegerField()
    expected = serializers.FloatField(help_text="How often chance would give this word.")
    places = serializers.IntegerField(help_text="At which the word could begin.")
    letters = serializers.IntegerField(help_text="How many the pattern reads.")
    counts = serializers.DictField(child=serializers.IntegerField())
    working = serializers.CharField()


class WorkCountSerializer(serializers.Serializer):
    work = serializers.IntegerField(source="work.pk")
    title = serializers.CharField(source="work.title", allow_blank=True)
    author = serializers.CharField(source="work.author", allow_blank=True)
    found = serializers.IntegerField()
    expected = serializers.FloatField()


class HitSerializer(serializers.Serializer):
    url = serializers.SerializerMethodField(help_text="GET gives its odds; POST records it.")
    work = serializers.IntegerField(source="work.pk")
    document = serializers.CharField(source="quoted.document", allow_blank=True)
    citation = serializers.CharField(source="quoted.citation", allow_blank=True)
    pattern = serializers.CharField(source="quoted.hit.pattern")
    detail = serializers.CharField(source="quoted.hit.detail", allow_blank=True)
    letters = serializers.CharField(source="quoted.letters")
    reading = serializers.CharField(
        source="quoted.reading", help_text="The same letters, in words."
    )
    conjecture = serializers.CharField(
        source="quoted.conjecture",
        allow_null=True,
        help_text="The word sought, if the text differs.",
    )
    note = serializers.CharField(source="quoted.note", allow_blank=True, help_text="On the error.")
    cells = CellSerializer(source="quoted.cells", many=True)
    quotation = QuotedLineSerializer(source="quoted.quotation", many=True)

    def get_url(self, row: service.HitRow) -> str:
        address = f"/api/v1/works/{row.work.pk}/hit/?{row.address}"
        return str(self.context["request"].build_absolute_uri(address))


class PendingSerializer(serializers.Serializer):
    corpus = serializers.IntegerField()
    pattern = serializers.CharField()


class ConcordanceSerializer(serializers.Serializer):
    found = serializers.IntegerField()
    expected = serializers.FloatField(help_text="How often chance would give this word.")
    methods = serializers.CharField()
    pending = PendingSerializer(many=True, help_text="Left out until indexed: ask again.")
    unsearched = serializers.DictField(child=serializers.IntegerField(), help_text="By reason.")
    words = WordCountSerializer(many=True)
    patterns = PatternCountSerializer(many=True)
    works = WorkCountSerializer(many=True, help_text="Those with no hit too; paged like the hits.")
    next = serializers.URLField(allow_null=True)
    results = HitSerializer(many=True)


class AsGoodSerializer(serializers.Serializer):
    expected = serializers.FloatField(help_text="How many results as good chance would give.")
    at_least = serializers.BooleanField(help_text="The true number is greater.")


class HitOddsSerializer(serializers.Serializer):
    hit = HitSerializer()
    score = serializers.FloatField()
    evidence = serializers.DictField(child=serializers.FloatField())
    this_word = PatternCountSerializer(many=True, help_text="In this work.")
    any_word_in_work = AsGoodSerializer()
    any_word_in_scan = AsGoodSerializer(allow_null=True)
    methods = serializers.CharField()


class HitReadingSerializer(serializers.Serializer):
    reading = serializers.CharField(default="", allow_blank=True, max_length=2000)


def _asked(
    serializer: type[serializers.Serializer], request: Request
) -> tuple[Query, dict[str, Any]]:
    given = validated(serializer, request.query_params)
    patterns = tuple(dict.fromkeys(given.pop("pattern", ()))) or INDEXED
    return Query(
        given.pop("q"),
        patterns,
        given.pop("one_error"),
        given.pop("old_spellings"),
        given.pop("form", ""),
    ), given


def _scope(request: Request) -> Scope:
    serializer = ScopeSerializer(data=request.query_params)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


@extend_schema(parameters=[SearchPageSerializer, ScopeSerializer], responses=ConcordanceSerializer)
@api_view()
def search(request: Request) -> Response:
    """Where and how often a word is hidden, against chance."""
    query, given = _asked(SearchPageSerializer, request)
    first = given.pop("offset")
    stop = first + given.pop("page_size")
    found = service.search(user=request.user, query=query, scope=_scope(request), **given)
    concordance = found.concordance
    following = replace_query_param(request.build_absolute_uri(), "offset", stop)
    answer = {
        "found": concordance.found,
        "expected": concordance.expected,
        "methods": explanation.methods(concordance, found.scope),
        "pending": [{"corpus": corpus.pk, "pattern": name} for corpus, name in found.pending],
        "unsearched": concordance.unsearched,
        "words": concordance.words,
        "patterns": list(map(explanation.to_json, concordance.tallies)),
        "works": found.works(first, stop),
        "next": following if stop < max(concordance.found, concordance.work_count) else None,
        "results": found.hits(first, stop),
    }
    return Response(ConcordanceSerializer(answer, context={"request": request}).data)


class SearchTable(FileView):
    @extend_schema(
        operation_id="search_export",
        parameters=[
            OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=[*TABLE_FORMATS]),
            TableSerializer,
            ScopeSerializer,
        ],
        responses=FILE,
    )
    def get(self, request: Request, kind: str) -> StreamingHttpResponse:
        """A whole table of a search: by work, by word, or hit by hit."""
        query, given = _asked(TableSerializer, request)
        name = given.pop("table")
        found = service.search(user=request.user, query=query, scope=_scope(request), **given)
        return table_file(found, name, kind)


@extend_schema(methods=["GET"], parameters=[HitAddressSerializer], responses=HitOddsSerializer)
@extend_schema(
    methods=["POST"],
    parameters=[HitAddressSerializer],
    request=HitReadingSerializer,
    responses={201: FindingSerializer},
)
@api_view(["GET", "POST"])
def hit(request: Request, pk: int) -> Response:
    """The chances of this word and of any word as good. POST keeps the hit as a finding."""
    works = StoredWork.objects.visible_to(request.user).select_related("corpus")
    work, context = get_object_or_404(works, pk=pk), {"request": request}
    query, given = _asked(HitAddressSerializer, request)
    opened = hits.open_hit(work=work, query=query, **given)
    if request.method == "POST":
        sent = validated(HitReadingSerializer, request.data)
        finding = hits.record_hit(hit=opened, user=request.user, **sent)
        return Response(FindingSerializer(finding, context=context).data, status.HTTP_201_CREATED)
    in_work, in_scan = opened.as_good_in_work(), opened.as_good_in_scan()
    answer = {
        "hit": service.HitRow(work, opened.quoted, service.address_of(query, opened.quoted.hit)),
        "score": opened.acrostic.score,
        "evidence": opened.acrostic.evidence,
        "this_word": list(map(explanation.to_json, opened.concordance.tallies)),
        "any_word_in_work": in_work,
        "any_word_in_scan": in_scan,
        "methods": opened.methods(in_work, in_scan),
    }
    return Response(HitOddsSerializer(answer, context=context).data)


urlpatterns = [
    path("search/", costly(search)),
    re_path(rf"^search\.{TABLE_FORMAT}$", costly(SearchTable.as_view())),
    path("works/<int:pk>/hit/", costly(hit)),
]
