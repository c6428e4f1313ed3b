import sys
from contextlib import nullcontext
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from anchors.models import Domain
from reviewapp.audit.chain import record
from reviewapp.feedback.exports.decisions import case_lines, settled, topic_table, topics
from reviewapp.management.base import ProductCommand
from reviewapp.pages.downloads import csv_lines


class Command(ProductCommand):
    help = "Export reviewers' decisions as labelled cases that `check` reads, or as a report of topics."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", choices=["cases", "topics"], help="JSON Lines of cases, or a CSV of topics")
        parser.add_argument("--domain", default="", help="(default: all)")
        parser.add_argument("--since", type=date.fromisoformat, metavar="YYYY-MM-DD")
        parser.add_argument("--out", type=Path, help="(default: standard output)")

    def handle(self, *, what: str, domain: str, since: date | None, out: Path | None, **_: Any) -> None:
        if domain and not Domain.objects.filter(name=domain).exists():
            raise CommandError(f"There is no domain {domain!r}.")
        decisions = settled(None, domain, since)
        record(None, "decisions.exported", domain=domain, details={"what": what, "since": since})
        with out.open("w", encoding="utf-8", newline="") if out else nullcontext(sys.stdout) as output:
            for line in case_lines(decisions) if what == "cases" else csv_lines(topic_table(topics(decisions))):
                output.write(line)
