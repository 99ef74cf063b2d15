"""A query built once and run many times: building one costs several times what running it does."""

from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL


class _Slot(str):
    """Stands for the argument of this name."""


def listed(name: str, kind: str) -> RawSQL:
    """For `__in`: a list of values of a Postgres type, which each run supplies."""
    return RawSQL(f"SELECT unnest(%s::{kind}[])", [_Slot(name)])


def slot(name: str) -> RawSQL:
    """One value, which each run supplies."""
    return RawSQL("%s", [_Slot(name)])


class Statement:
    def __init__(self, rows: QuerySet) -> None:
        self.sql, self.parameters = rows.query.sql_with_params()

    def __call__(self, **values: Any) -> list[tuple]:
        given = [values[each] if isinstance(each, _Slot) else each for each in self.parameters]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, given)
            return cursor.fetchall()
