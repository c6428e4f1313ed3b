from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from anchors.changes import Conflict
from anchors.problems import Refused
from reviewapp.curation.importing.service import import_paths, summary


class Command(BaseCommand):
    help = "Import terms, facts, rules and documents from files, folders and zips. All of it is applied, or none."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--domain", help="for documents, and for rows that name none")
        parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")

    def handle(self, *, paths: list[Path], domain: str | None, dry_run: bool, **_: Any) -> None:
        try:
            result = summary(import_paths(paths, domain, None, dry_run=dry_run))
        except (Refused, Conflict) as refusal:
            raise CommandError(f"Nothing was imported.\n{refusal}") from refusal
        for note in result["notes"]:
            self.stderr.write(f"Note: {note}", self.style.WARNING)
        for example in result["examples"] if dry_run else ():
            fields = "".join(f"\n    {name}: {old} -> {new}" for name, old, new in example["fields"])
            self.stdout.write(f"{example['action']} {example['noun']}: {example['entry']}{fields}")
        counts = [f"{noun}s: {n:,} {action}" for noun, row in result["counts"].items() for action, n in row.items()]
        self.stdout.write("; ".join([*counts, f"{result['unchanged']:,} unchanged"]) + ".")
        if dry_run:
            self.stdout.write("This was a dry run: nothing was changed.")
