from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import CommandError, CommandParser

from reviewapp.audit.models import Head
from reviewapp.audit.verifying import first_break, head, read_head
from reviewapp.management.base import ProductCommand


def _exported(text: str) -> Head:
    if (exported := read_head(text)) is None:
        raise ArgumentTypeError("this is not what `anchorwatch audit head` prints")
    return exported


class Command(ProductCommand):
    help = "Prove that the audit chain is whole."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        verify = actions.add_parser("verify", help="exit 1, naming the first entry that was changed or removed")
        verify.add_argument("--head", dest="exported", type=_exported, metavar="HEAD", help="one exported earlier")
        actions.add_parser("head", help="print the chain's head, to keep where this database's owner cannot reach")

    def handle(self, *, action: str, exported: Head | None = None, **_: Any) -> None:
        if action == "head":
            self.stdout.write(str(head()))
        elif broken := first_break(exported):
            raise CommandError(broken)
        else:
            self.stdout.write(f"The audit chain is whole: {head().sequence} entries.")
