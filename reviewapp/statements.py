"""The statements that every check makes. Building one in the ORM, or planning it, takes longer than running it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import batched, groupby
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.utils import CursorWrapper

_ROWS_A_STATEMENT = 20


def select[Row: models.Model](model: type[Row], condition: str, *values: Any) -> list[Row]:
    """`condition` is SQL, and whatever follows WHERE."""
    database = connections[DEFAULT_DB_ALIAS]
    statement, names, converters = _selection(model)
    rows = [list(row) for row in fetch(f"{statement} WHERE {condition}", *values)]
    for row in rows:
        for place, column, convert in converters:
            row[place] = convert(row[place], column, database)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def fetch(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        _execute(cursor, statement, values)
        return list(cursor.fetchall())


def insert(*rows: models.Model) -> None:
    """As `save` does for new rows, in a transaction. An automatic id is not read back."""
    database = connections[DEFAULT_DB_ALIAS]

    def values(row: models.Model) -> list[Any]:
        return [field.get_db_prep_save(field.pre_save(row, True), database) for field in _insertion(type(row))[1]]

    with database.cursor() as cursor:
        if database.vendor == "postgresql":  # Where each statement is a round trip.
            for batch in batched(rows, _ROWS_A_STATEMENT, strict=False):
                _execute(cursor, _as_one(batch), [value for row in batch for value in values(row)])
        else:
            for model, group in groupby(rows, type):
                cursor.executemany(_insertion(model)[0], [values(row) for row in group])
    for row in rows:
        row._state.adding, row._state.db = False, database.alias


def _execute(cursor: CursorWrapper, statement: str, values: Sequence[Any]) -> None:
    """PostgreSQL keeps a statement's plan only if it binds the values itself, which not all of the ORM's SQL allows."""
    if cursor.db.vendor == "postgresql":
        from psycopg import RawCursor

        cursor.cursor, statement = RawCursor(cursor.db.connection), _numbered(statement)
    cursor.execute(statement, values)


@lru_cache(maxsize=256)
def _numbered(statement: str) -> str:
    return statement % tuple(f"${number + 1}" for number in range(statement.count("%s")))


def _as_one(rows: Sequence[models.Model]) -> str:
    *others, last = (_insertion(type(row))[0] for row in rows)
    named = ", ".join(f"row{number} AS ({statement})" for number, statement in enumerate(others))
    return f"WITH {named} {last}" if others else last


@cache
def _insertion(model: type[models.Model]) -> tuple[str, list[Any]]:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields: list[Any] = [field for field in model._meta.fields if field is not model._meta.auto_field]
    columns, places = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})", fields


@cache
def _selection(model: type[models.Model]) -> tuple[str, list[str], list[Any]]:
    database, table = connections[DEFAULT_DB_ALIAS], model._meta.db_table
    fields: list[Any] = list(model._meta.concrete_fields)
    converters = [
        (place, column, convert)
        for place, column in enumerate(field.get_col(table) for field in fields)
        for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
    ]
    columns = ", ".join(database.ops.quote_name(field.column) for field in fields)
    return f"SELECT {columns} FROM {database.ops.quote_name(table)}", [field.attname for field in fields], converters
