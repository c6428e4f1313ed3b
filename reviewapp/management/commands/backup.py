from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from reviewapp.backups.making import back_up
from reviewapp.management.base import ProductCommand


class Command(ProductCommand):
    help = "Write the whole install to one file, which holds users' texts and secrets. The service may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *, file: Path, **_: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} exists already. Name a new file.")
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}.")
        self.stdout.write(f"Wrote {back_up(file)} to {file}.")
