"""The web server."""

import socket

from django.conf import settings

from acrostica.errors import Refusal
from acrostica.server.supervisor import Child

THREADS = 8  # in each process; every thread keeps a connection to the database


def reserve(host: str, port: int) -> socket.socket:
    """Granian would share a port that is already taken, without complaint.

    The UDP port of the same number, held while the result is open, keeps out a site that starts
    before this one listens.
    """
    claim = socket.socket(_family(host), socket.SOCK_DGRAM)
    try:
        claim.bind((host, port))
        socket.create_server((host, port), family=_family(host)).close()
        return claim
    except OSError as error:
        claim.close()
        cause = str(error.strerror).split(" (")[0].lower()
        raise Refusal(
            f"Cannot listen on port {port} of {host} ({cause}); choose another with --port."
        ) from error


def answers(host: str, port: int) -> bool:
    with socket.socket(_family(host)) as probe:
        return probe.connect_ex((host, port)) == 0


def web(host: str, port: int, processes: int) -> Child:
    def serve() -> None:
        from granian import Granian
        from granian.constants import HTTPModes, Interfaces
        from granian.log import LogLevels

        Granian(
            "acrostica.wsgi:application",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            websockets=False,
            workers=processes,
            blocking_threads=THREADS,
            blocking_threads_idle_timeout=600,
            backpressure=1024,
            workers_kill_timeout=2,
            log_level=LogLevels.error,
            log_dictconfig=settings.LOGGING,
        ).serve()

    return Child("web server", serve)


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET
