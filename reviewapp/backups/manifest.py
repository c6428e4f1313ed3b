from importlib.metadata import version
from typing import Self

import msgspec
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from reviewapp.backups.tables import tables

MANIFEST, TABLES, FILES = "manifest.json", "tables/", "files/"


class Schema(msgspec.Struct):
    migrations: list[str]
    columns: dict[str, list[str]]

    @classmethod
    def current(cls) -> Self:
        applied = MigrationRecorder(connection).applied_migrations()
        return cls(sorted(map(".".join, applied)), {table.name: table.columns for table in tables()})


class Manifest(msgspec.Struct):
    rows: dict[str, int]
    files: int
    secret_key: (
        str | None
    )  # Only one that the install made for itself. One from the environment is its owner's to keep.
    schema: Schema = msgspec.field(default_factory=Schema.current)
    version: str = msgspec.field(default_factory=lambda: version("anchorwatch"))

    def __str__(self) -> str:
        return f"{sum(self.rows.values()):,} rows and {self.files:,} files"
