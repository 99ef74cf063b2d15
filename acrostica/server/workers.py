"""Worker processes, and the recovery of jobs that a dead one held."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from multiprocessing.sharedctypes import RawValue
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from procrastinate import PsycopgConnector
from procrastinate.contrib.django.utils import connector_params
from procrastinate.exceptions import ConnectorException

from acrostica.errors import Refusal
from acrostica.queue import BULK, HEARTBEAT, LONG, QUICK, STALLED_AFTER, app, recover_stalled_jobs
from acrostica.server import switch_often
from acrostica.server.supervisor import Child

QUICK_THREADS = 4


class Worker(Child):
    def __init__(self, queue: str, threads: int) -> None:
        super().__init__(f"{queue} worker", self._work)
        self.queue, self.threads = queue, threads
        self.worker_id = RawValue("q")  # shared with the child, which alone learns it

    def _work(self) -> None:
        if self.queue == QUICK:
            switch_often()
        else:
            os.nice(15)  # the site and quick jobs go first
        # The default pool would hold four connections for each process.
        connector = PsycopgConnector(kwargs=connector_params(), min_size=1, max_size=2)
        try:
            with app.replace_connector(connector):
                asyncio.run(self._take_jobs())
        except ConnectorException as error:
            raise Refusal(f"The {self.name} lost the database.") from error

    async def _take_jobs(self) -> None:
        async with app.open_async():
            await app.run_worker_async(
                name=self.queue,
                queues=[self.queue],
                concurrency=self.threads,
                delete_jobs="successful",
                fetch_job_polling_interval=1,
                abort_job_polling_interval=1,
                update_heartbeat_interval=HEARTBEAT.total_seconds(),
                stalled_worker_timeout=STALLED_AFTER.total_seconds(),
                worker_middleware=[self._note_id],
            )

    async def _note_id(self, run: Callable[[], Awaitable[Any]], context: Any, worker: Any) -> Any:
        self.worker_id.value = worker.worker_id
        return await run()

    def bury(self) -> None:
        """Also give its jobs back at once. Failing that, its missing heartbeat will."""
        super().bury()
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute(
                "DELETE FROM procrastinate_workers WHERE id = %s", [self.worker_id.value]
            )
            recover_stalled_jobs()


def workers(processes: int) -> list[Child]:
    """Python threads share one core, so bulk jobs get a process each."""
    bulk = [Worker(BULK, 1) for _ in range(processes)]
    return [Worker(QUICK, QUICK_THREADS), Worker(LONG, 1), *bulk] if bulk else []
