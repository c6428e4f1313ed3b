import json
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import check

from reviewapp.management.base import ProductCommand, positive
from reviewapp.pipeline.files import check_lines, read_lines
from reviewapp.serving.workers import default_processes


class Command(ProductCommand):
    help = "Check requests in JSON Lines, CSV or XLSX, and give one result a line, in order. Nothing is stored."

    def run_from_argv(self, argv: list[str]) -> None:
        """Django has a command of the same name, which checks the settings."""
        if "--deploy" in argv or not argv[2:]:
            check.Command().run_from_argv(argv)
        else:
            super().run_from_argv(argv)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("cases", metavar="CASES.jsonl", help="`-` reads standard input")
        parser.add_argument("--out", type=Path, metavar="RESULTS.jsonl", help="(default: standard output)")
        parser.add_argument("--processes", type=positive, default=default_processes(), help="(default: %(default)s)")

    def handle(self, *, cases: str, out: Path | None, processes: int, **_: Any) -> None:
        if out and out.exists() and cases != "-" and out.samefile(cases):
            raise CommandError("--out names the file of cases, which would be lost.")
        lines, bad = read_lines(cases), 0
        with out.open("w", encoding="utf-8") if out else nullcontext(self.stdout) as output:
            for result in check_lines(lines, processes):
                output.write(json.dumps(result, ensure_ascii=False) + "\n")
                if "error" in result:
                    bad += 1
                    self.stderr.write(f"{cases}, line {result['line']}: {result['error']}")
        if bad:
            raise CommandError(f"{bad} of {len(lines)} lines could not be checked. Each has an `error` in its place.")
