import logging
from typing import Any

from psycopg import OperationalError


class Formatter(logging.Formatter):
    """While the database is away all requests and jobs fail, and one line says enough of each."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, failure: Any) -> str:
        if isinstance(cause := getattr(failure[1], "__cause__", None), OperationalError):
            return "  " + str(cause).partition("\n")[0]
        return super().formatException(failure)
