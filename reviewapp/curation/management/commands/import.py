from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from rich.console import Console
from rich.progress import Progress as Bar

from anchors.changes import Conflict
from anchors.plans import Progress
from anchors.problems import Refused
from reviewapp.curation.importing.service import import_paths, summary
from reviewapp.management.base import ProductCommand


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    terminal = Console(stderr=True)
    with Bar(console=terminal, transient=True, disable=not terminal.is_terminal) as bar:
        task = bar.add_task("Importing", total=1)
        yield lambda done: bar.update(task, completed=done)


class Command(ProductCommand):
    help = "Import terms, facts, rules and documents from files, folders and zips. All of it is applied, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--domain", help="for documents, and for rows that name none")
        parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")

    def handle(self, *, paths: list[Path], domain: str | None, dry_run: bool, **_: Any) -> None:
        try:
            with _progress_bar() as progress:
                result = summary(import_paths(paths, domain, None, dry_run=dry_run, progress=progress))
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
