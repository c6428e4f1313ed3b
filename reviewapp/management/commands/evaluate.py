from argparse import ArgumentTypeError
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from reviewapp.evaluation.reports import HTML, JUNIT, RESULTS, figures, read_run, write_reports
from reviewapp.evaluation.running import evaluate
from reviewapp.evaluation.runs import Run
from reviewapp.evaluation.thresholds import Thresholds
from reviewapp.management.base import ProductCommand, positive
from reviewapp.pipeline.files import read_lines
from reviewapp.quality.rubrics import all_rubrics
from reviewapp.serving.workers import default_processes
from verification.quality.scores import BEST, BUILT_IN, LEAST


def share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text[:-1]) / 100 if text.endswith("%") else float(text)) <= 1:
            return value
    raise ArgumentTypeError(f"{text!r} is not a share, such as 0.9 or 90%")


def named_score(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    with suppress(ValueError):
        if LEAST <= float(value) <= BEST:
            return name or "overall", float(value)
    raise ArgumentTypeError(f"{text!r} is not a score from 1 to 5, such as 4 or groundedness=4.5")


class Command(ProductCommand):
    help = "Check and score a JSON Lines file of requests, and write an HTML and a JUnit report. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("cases", metavar="CASES.jsonl", help="`-` reads standard input")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the reports")
        parser.add_argument("--compare", type=Path, metavar="DIR", help="the folder of an earlier run")
        parser.add_argument("--processes", type=positive, default=default_processes(), help="(default: %(default)s)")
        limits = parser.add_argument_group("thresholds", "The command exits 1 if one is not met.")
        limits.add_argument("--min-pass-rate", type=share, metavar="SHARE", help="of answers with no fault")
        limits.add_argument("--max-hallucination-rate", type=share, metavar="SHARE", help="of answers with an error")
        limits.add_argument("--max-drop", type=share, metavar="SHARE", help="in the pass rate since the earlier run")
        limits.add_argument(
            "--min-score", type=named_score, action="append", default=[], metavar="[NAME=]N", help="a mean; repeatable"
        )

    def handle(self, *, cases: str, out: Path, compare: Path | None, processes: int, **options: Any) -> None:
        thresholds = Thresholds(**{name: options[name] for name in Thresholds.__dataclass_fields__})
        earlier = _earlier_run(compare, thresholds)
        _refuse_unknown_scores(thresholds)
        if not (lines := read_lines(cases)):
            raise CommandError(f"{cases} has no cases.")
        if Path(cases).resolve() in [(out / name).resolve() for name in (HTML, JUNIT, RESULTS)]:
            raise CommandError("A report would overwrite the file of cases. Name another folder with --out.")
        out.mkdir(parents=True, exist_ok=True)
        run = evaluate(lines, processes)
        outcomes = list(thresholds.outcomes(run, earlier))
        write_reports(out, run, earlier, outcomes)
        self._summarise(run, earlier, out)
        faults = [f"{cases}: {case.error}" for case in run.cases if case.error]
        faults += [f"Not met: {outcome.name}. It is {outcome.measured}." for outcome in outcomes if not outcome.met]
        if faults:
            raise CommandError("\n".join(faults))

    def _summarise(self, run: Run, earlier: Run | None, out: Path) -> None:
        before = figures(earlier) if earlier else {}
        for name, now in figures(run).items():
            self.stdout.write(f"{name:<20}{now}" + (f", was {before[name]}" if before.get(name, now) != now else ""))
        if earlier:
            changes = Counter(run.changes_since(earlier).values())
            self.stdout.write(", ".join(f"{changes[change]} {change}" for change in ("broke", "mended", "new")))
        self.stdout.write(f"{len(run.cases):,} cases. The report is {out / HTML}")


def _earlier_run(folder: Path | None, thresholds: Thresholds) -> Run | None:
    if folder is None and thresholds.max_drop is not None:
        raise CommandError("--max-drop needs an earlier run. Name one with --compare.")
    try:
        return read_run(folder) if folder else None
    except ValueError as error:
        raise CommandError(str(error)) from None


def _refuse_unknown_scores(thresholds: Thresholds) -> None:
    known = ["overall", *BUILT_IN, *all_rubrics()]
    if unknown := [name for name, _ in thresholds.min_score if name not in known]:
        raise CommandError(f"Unknown score {unknown[0]!r}. Use one of: {', '.join(known)}.")
