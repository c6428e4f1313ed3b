"""Rows as the database holds them, one JSON list a line. No model code runs, so nothing is stamped anew."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import batched
from typing import IO, Any
from uuid import UUID

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models, transaction

_BATCH = 500


@dataclass(frozen=True)
class Table:
    model: type[models.Model]

    @property
    def name(self) -> str:
        return self.model._meta.db_table

    @property
    def fields(self) -> list[Any]:
        return sorted(self.model._meta.local_concrete_fields, key=lambda field: str(field.column))

    @property
    def columns(self) -> list[str]:
        return [field.column for field in self.fields]

    def dump(self, file: IO[bytes]) -> int:
        encoder, count = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain), 0
        with connection.chunked_cursor() as cursor:
            cursor.execute(f"SELECT {self._column_list} FROM {self._quoted}")
            while rows := cursor.fetchmany(_BATCH):
                file.write("".join(f"{encoder.encode(row)}\n" for row in rows).encode())
                count += len(rows)
        return count

    def load(self, lines: Iterable[bytes]) -> None:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                statement = f"COPY {self._quoted} ({self._column_list}) FROM STDIN"
                with connection.wrap_database_errors, cursor.copy(statement) as copy:
                    for row in self._rows(lines):
                        copy.write_row(row)
                return
            places = ", ".join(["%s"] * len(self.fields))
            for rows in batched(self._rows(lines), _BATCH, strict=False):
                cursor.executemany(f"INSERT INTO {self._quoted} ({self._column_list}) VALUES ({places})", rows)

    def _rows(self, lines: Iterable[bytes]) -> Iterator[list[Any]]:
        binary = [place for place, field in enumerate(self.fields) if field.get_internal_type() == "BinaryField"]
        for row in map(json.loads, lines):
            for place in binary:
                row[place] = None if row[place] is None else b64decode(row[place])
            yield row

    @property
    def _quoted(self) -> str:
        return connection.ops.quote_name(self.name)

    @property
    def _column_list(self) -> str:
        return ", ".join(map(connection.ops.quote_name, self.columns))


def tables() -> list[Table]:
    every = apps.get_models(include_auto_created=True)
    return [Table(model) for model in every if model._meta.managed and not model._meta.proxy]


@contextmanager
def one_moment() -> Iterator[None]:
    """Reads see the database as it was on entry, and hold up no writer."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SELECT 1")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
        try:
            cursor.execute("SELECT count(*) FROM sqlite_master").fetchall()
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def replacing_everything() -> Iterator[None]:
    """A transaction that begins with empty tables. Restarting the sequences puts them under its rollback too."""
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), [table.name for table in tables()], reset_sequences=True):
            cursor.execute(statement)
        yield
        cursor.execute("ANALYZE")


def resume_ids() -> None:
    """Ids that are given out from now on follow the ones that were loaded."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [table.model for table in tables()]):
            cursor.execute(statement)


def _plain(value: object) -> str:
    """As Django writes it to SQLite, which PostgreSQL reads too."""
    match value:
        case datetime():
            return str(value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value)
        case date():
            return value.isoformat()
        case UUID():
            return value.hex
        case bytes():
            return b64encode(value).decode()
    raise TypeError(f"A backup cannot hold a {type(value).__name__}")
