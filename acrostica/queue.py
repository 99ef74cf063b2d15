"""The job queue. Each app keeps its jobs in `jobs.py`; a job may be run again after a crash."""

from datetime import timedelta

from django.db.models.functions import Now
from procrastinate.contrib.django import app

__all__ = ["BULK", "QUICK", "app", "live_workers", "workers_alive"]

QUICK = "quick"  # someone is waiting, so it has a process of its own
BULK = "bulk"  # shards of imports and scans

HEARTBEAT = timedelta(seconds=5)
STALLED_AFTER = timedelta(seconds=30)


def live_workers() -> int:
    from procrastinate.contrib.django.models import ProcrastinateWorker

    recent = ProcrastinateWorker.objects.filter(last_heartbeat__gt=Now() - 3 * HEARTBEAT)
    return int(recent.count())


def workers_alive() -> bool:
    return live_workers() > 0
