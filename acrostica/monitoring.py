"""What a load balancer and Prometheus ask for."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.views import APIView

from acrostica.queue import BULK, LONG, QUICK, live_workers, workers_alive


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Workers are reported, but the site can be read without them."""
    try:
        return JsonResponse({"database": True, "workers": workers_alive()})
    except Error:
        return JsonResponse({"database": False, "workers": False}, status=503)


class Metrics(APIView):
    permission_classes = [IsAdminUser]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> object:
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT queue_name, status, count(*) FROM procrastinate_jobs GROUP BY 1, 2"
            )
            jobs = {(queue, status): count for queue, status, count in cursor.fetchall()}
            cursor.execute(
                """SELECT pg_database_size(current_database()),
                (SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()),
                (SELECT coalesce(extract(epoch FROM now() - min(at)), 0) FROM procrastinate_events
                 JOIN procrastinate_jobs job ON job.id = job_id WHERE status = 'todo'),
                (SELECT count(*) FROM accounts_user WHERE is_active),
                count(*), coalesce(sum(work_count), 0), coalesce(sum(line_count), 0)
                FROM corpora_corpus"""
            )
            names = (
                "database_bytes database_connections oldest_job_seconds users corpora works lines"
            )
            gauges = dict(zip(names.split(), cursor.fetchone(), strict=True))
        lines = []
        for name, value in (gauges | {"workers": live_workers()}).items():
            lines += [f"# TYPE acrostica_{name} gauge", f"acrostica_{name} {value}"]
        lines.append("# TYPE acrostica_jobs gauge")
        lines += [
            f'acrostica_jobs{{queue="{queue}",status="{status}"}} {jobs.get((queue, status), 0)}'
            for queue in (QUICK, BULK, LONG)
            for status in ("todo", "doing", "failed")
        ]
        return HttpResponse("\n".join([*lines, ""]), "text/plain; version=0.0.4; charset=utf-8")
