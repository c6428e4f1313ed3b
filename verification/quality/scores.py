from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

LOCAL = ("groundedness", "relevance", "similarity")
JUDGED = ("coherence", "fluency")
BUILT_IN = (*LOCAL, *JUDGED)
LEAST, ACCEPTABLE, BEST = 1, 3, 5
NOT_EVALUATED = "not evaluated"


@dataclass(frozen=True, slots=True)
class Score:
    value: float | None = None  # None if it was not evaluated, which is neither good nor bad.
    reason: str = ""  # The judge's.

    @property
    def is_low(self) -> bool:
        return self.value is not None and self.value < ACCEPTABLE


Quality = Mapping[str, Score]  # By name.


def overall(quality: Quality) -> float | None:
    values = [score.value for score in quality.values() if score.value is not None]
    return round(sum(values) / len(values), 2) if values else None


def quality_to_json(quality: Quality) -> dict[str, dict[str, Any]]:
    return {
        name: {"score": score.value, "reason": NOT_EVALUATED if score.value is None else score.reason}
        for name, score in quality.items()
    }


def quality_from_json(data: Mapping[str, Mapping[str, Any]]) -> dict[str, Score]:
    return {name: Score(entry["score"], entry["reason"]) for name, entry in data.items()}
