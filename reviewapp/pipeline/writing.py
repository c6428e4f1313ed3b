"""Every check writes once, so that one transaction is made as short as it can be."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import groupby
from typing import Any

from django.conf import settings
from django.db import connection, connections, models, transaction


@contextmanager
def writing() -> Iterator[None]:
    """A transaction. SQLite's writers poll for its lock, sleeping ever longer, so here they queue on a file instead."""
    queues = connection.vendor == "sqlite" and not connection.in_atomic_block
    with (settings.DATA_DIR / ".write-lock").open("ab", 0) if queues else nullcontext() as turn:
        if turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
        with transaction.atomic():
            yield


def insert(*rows: models.Model) -> None:
    """As `save` does for new rows, without building each statement anew. An automatic id is not read back."""
    database = connections["default"]
    with database.cursor() as cursor:
        for model, group in groupby(rows, type):
            statement, fields = _statement(model)
            values = [
                [field.get_db_prep_save(field.pre_save(row, True), database) for field in fields] for row in group
            ]
            cursor.executemany(statement, values)
    for row in rows:
        row._state.adding, row._state.db = False, database.alias


@cache
def _statement(model: type[models.Model]) -> tuple[str, list[Any]]:
    quote = connection.ops.quote_name
    fields: list[Any] = [field for field in model._meta.fields if field is not model._meta.auto_field]
    columns, places = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})", fields
