from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from reviewapp.audit.models import Entry
from reviewapp.audit.verifying import first_break
from reviewapp.backups.restoring import NotRestored, restore
from reviewapp.management.base import ProductCommand


class Command(ProductCommand):
    help = "Load a backup into this install, on SQLite or PostgreSQL, whichever it came from. Stop the service first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")
        parser.add_argument("--replace", action="store_true", help="delete all that this install holds")

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        if Entry.objects.exists() and not replace:
            raise CommandError("This install holds data. Restore into an empty one, or add --replace to lose it.")
        try:
            manifest, unreadable = restore(file)
        except NotRestored as error:
            raise CommandError(str(error)) from None
        self.stdout.write(f"Restored {manifest}.")
        if unreadable:
            self.stderr.write(
                f"Stored secrets that this install's key cannot open: {unreadable}. Set ANCHORWATCH_SECRET_KEY to "
                "that of the install which was backed up, or enter them again."
            )
        if broken := first_break():
            raise CommandError(f"The audit chain in this backup is broken. {broken}")
