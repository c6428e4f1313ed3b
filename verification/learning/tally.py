"""What a change would have done to past answers."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from verification.actions import Action
from verification.policy import Ruling
from verification.policy.table import Situation

_EXAMPLES = 5
_NOTHING_FOUND = {Situation.CLEAN, Situation.UNVERIFIED}
# By whether reviewers found the answer wrong, and whether the change is stricter with it.
_GROUPS = {
    (True, True): "newly_caught",
    (False, True): "newly_flagged",
    (True, False): "no_longer_caught",
    (False, False): "no_longer_flagged",
    (None, True): "unreviewed_stricter",
    (None, False): "unreviewed_milder",
}


@dataclass
class Tally:
    days: float  # That the recent answers span.
    as_enforced: bool  # Judge by what users would see. Otherwise by what the policy intends, in shadow too.
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    reviews: list[float] = field(default_factory=lambda: [0.0, 0.0])
    holds: list[float] = field(default_factory=lambda: [0.0, 0.0])

    def add(self, name: str, before: Ruling, after: Ruling, *, wrong: bool | None, recent: bool) -> None:
        """`wrong` is None where nobody reviewed the answer."""
        self.counts.update(answers=1, reviewed=int(wrong is not None))
        old, new = self._strictness(before), self._strictness(after)
        if old != new:
            # To hold an error that was flagged already is no new catch.
            group = "caught_differently" if wrong and old[0] == new[0] else _GROUPS[wrong, new > old]
            self.counts[group] += 1
            self.examples[group] += [name][: _EXAMPLES - len(self.examples[group])]
        for side, ruling in enumerate((before, after)) if recent else ():
            self.reviews[side] += ruling.queueing.probability / self.days
            self.holds[side] += (ruling.action is Action.HOLD) / self.days

    def to_json(self) -> dict[str, Any]:
        return {
            "counts": dict(self.counts),
            "examples": dict(self.examples),
            "days": round(self.days, 1),
            "reviews_a_day": [round(rate, 2) for rate in self.reviews],
            "holds_a_day": [round(rate, 2) for rate in self.holds],
        }

    def _strictness(self, ruling: Ruling) -> tuple[bool, int]:
        """Whether something was found and acted on, then how strongly."""
        action = ruling.action if self.as_enforced else ruling.intended
        found = bool(set(ruling.situations) - _NOTHING_FOUND) or any(hit.live for hit in ruling.gates)
        return action.withholds or (found and action is not Action.PASS), list(Action).index(action)
