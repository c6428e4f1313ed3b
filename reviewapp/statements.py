"""The queries that every check makes. The ORM takes longer to build one than the database to run it."""

from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models


def select[Row: models.Model](model: type[Row], condition: str, *values: Any) -> list[Row]:
    """`condition` is SQL, and whatever follows WHERE."""
    database = connections[DEFAULT_DB_ALIAS]
    statement, names, converters = _selection(model)
    with database.cursor() as cursor:
        cursor.execute(f"{statement} WHERE {condition}", values)
        rows = [list(row) for row in cursor.fetchall()]
    for row in rows:
        for place, column, convert in converters:
            row[place] = convert(row[place], column, database)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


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
