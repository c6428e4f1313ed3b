"""A run's cases, and the figures over them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from verification.findings import Verdict
from verification.quality.scores import Score, overall


@dataclass(frozen=True)
class Case:
    name: str  # The same from run to run.
    error: str = ""  # Why its line could not be read.
    query: str = ""
    response: str = ""
    verdict: Verdict | None = None
    findings: tuple[str, ...] = ()
    incomplete: tuple[str, ...] = ()
    quality: dict[str, Score] = field(default_factory=dict)

    @property
    def faults(self) -> list[str]:
        if self.verdict is None:
            return [self.error]
        return [
            *([f"{self.verdict}: {' '.join(self.findings)}"] if self.verdict.is_error else []),
            *(f"{name} did not finish" for name in self.incomplete),
            *(f"{name} is {s.value:g}. {s.reason}".strip() for name, s in self.quality.items() if s.is_low),
        ]


@dataclass(frozen=True)
class Run:
    cases: Sequence[Case]

    @cached_property
    def pass_rate(self) -> float:
        return fmean(not case.faults for case in self.cases)

    @cached_property
    def hallucination_rate(self) -> float | None:
        """Of the answers, the share that hold an error."""
        verdicts = [case.verdict for case in self.cases if case.verdict]
        return fmean(verdict.is_error for verdict in verdicts) if verdicts else None

    @cached_property
    def unverified_rate(self) -> float:
        return fmean(case.verdict is Verdict.UNVERIFIED for case in self.cases)

    @cached_property
    def scores(self) -> dict[str, list[float]]:
        """Those that were evaluated, by name."""
        found: dict[str, list[float]] = {}
        for case in self.cases:
            for name, score in ({"overall": Score(overall(case.quality))} | case.quality).items():
                found.setdefault(name, []).extend([] if score.value is None else [score.value])
        return found

    def mean(self, name: str) -> float | None:
        return fmean(values) if (values := self.scores.get(name)) else None

    def changes_since(self, earlier: Run) -> dict[str, str]:
        """By name: "broke", "mended" or "new"."""
        failed = {case.name: bool(case.faults) for case in earlier.cases}
        return {
            case.name: "new" if case.name not in failed else "broke" if case.faults else "mended"
            for case in self.cases
            if failed.get(case.name) != bool(case.faults)
        }
