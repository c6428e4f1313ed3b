from argparse import ArgumentTypeError
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from anchors.models import Domain
from reviewapp.audit.chain import seal


class ProductCommand(BaseCommand):
    """Starts without Django's system checks, and seals whatever it added to the audit chain."""

    requires_system_checks = ()
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color"),
        "--skip-checks",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            output = super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        seal()
        return output


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def known_domains(names: list[str]) -> list[str]:
    known = list(Domain.objects.values_list("name", flat=True))
    if unknown := [name for name in names if name not in known]:
        raise CommandError(f"Unknown domain {unknown[0]!r}. Use one of: {', '.join(known)}.")
    return names
