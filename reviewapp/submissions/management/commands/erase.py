from typing import Any

from django.core.management.base import CommandParser

from reviewapp.management.base import ProductCommand, positive
from reviewapp.submissions.erasing import erase_older_than, erase_user


class Command(ProductCommand):
    help = "Erase texts for good. Verdicts, decisions and the audit chain stay."

    def add_arguments(self, parser: CommandParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("--user-id", help="of the answers sent with this metadata.user_id")
        which.add_argument("--older-than", type=positive, metavar="DAYS")

    def handle(self, *, user_id: str | None, older_than: int | None, **_: Any) -> None:
        erased = erase_older_than(older_than) if older_than else erase_user(user_id or "")
        self.stdout.write(f"Erased the texts of {erased} answers.")
