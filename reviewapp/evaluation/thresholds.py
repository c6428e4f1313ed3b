from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reviewapp.evaluation.runs import Run

_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Outcome:
    name: str
    value: float | None
    met: bool

    @property
    def measured(self) -> str:
        return "not evaluated" if self.value is None else f"{self.value:.3g}"


@dataclass(frozen=True, slots=True)
class Thresholds:
    min_pass_rate: float | None = None
    max_hallucination_rate: float | None = None
    max_drop: float | None = None  # Of the pass rate, since the earlier run.
    min_score: Sequence[tuple[str, float]] = ()

    def outcomes(self, run: Run, earlier: Run | None) -> Iterator[Outcome]:
        """A figure that was not evaluated meets no threshold."""
        floors: list[tuple[str, float | None, float | None]] = [("pass rate", run.pass_rate, self.min_pass_rate)]
        floors += [(name, run.mean(name), least) for name, least in self.min_score]
        for name, value, least in floors:
            if least is not None:
                yield Outcome(f"{name} at least {least:g}", value, value is not None and value >= least - _ROUNDING)
        for name, value, most in (
            ("hallucination rate", run.hallucination_rate, self.max_hallucination_rate),
            ("drop in the pass rate", earlier.pass_rate - run.pass_rate if earlier else None, self.max_drop),
        ):
            if most is not None:
                yield Outcome(f"{name} at most {most:g}", value, value is not None and value <= most + _ROUNDING)
