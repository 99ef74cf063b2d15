import logging
from typing import Any

from psycopg import OperationalError

NOTICES = ("acrostica.cache", "acrostica.kernel_files")  # these tell someone why she is waiting


class Formatter(logging.Formatter):
    """While the database is away all requests and jobs fail, and one line says enough of each."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return record.getMessage() if record.name in NOTICES else super().format(record)

    def formatException(self, failure: Any) -> str:
        if isinstance(cause := getattr(failure[1], "__cause__", None), OperationalError):
            return "  " + str(cause).partition("\n")[0]
        return super().formatException(failure)
