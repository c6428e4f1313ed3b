"""How likely it is that a figure restates one of the context's, judged by everything but the figure itself."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul
from pathlib import Path
from typing import NamedTuple

from verification.binding.profiles import Profile, importance, keys_of
from verification.parsing.comparing import limit_of, meets
from verification.parsing.statements import Statement
from verification.values import Quantity, Value
from verification.values.units import BARE

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")
_NEAR = 2  # Words on each side of a figure.


@dataclass(eq=False)
class Role:
    """What a statement's words show of the part that its value plays."""

    statement: Statement
    profile: Profile

    @cached_property
    def size(self) -> float:
        return sum(importance(key) for key, weight in self.profile.items() if weight == 1)

    @cached_property
    def near(self) -> Profile:
        span, words = self.statement.span, self.statement.clause.words
        before = [cue for cue in words if cue.span.end <= span.start][-_NEAR:]
        return keys_of((*before, *[cue for cue in words if cue.span.start >= span.end][: _NEAR - 1]), 1.0)

    @cached_property
    def opener(self) -> str:
        """The word just before it, however small: "by", "from", 满."""
        clause = self.statement.clause
        before = clause.source[clause.span.start : self.statement.span.start].rstrip().lower()
        return before.rpartition(" ")[2] if before[-1:].isascii() else before[-1]

    @cached_property
    def noun(self) -> str:
        """What it counts."""
        value = self.statement.value
        if not isinstance(value, Quantity) or value.unit is not BARE:
            return value.unit.symbol if isinstance(value, Quantity) and value.unit.is_count else ""
        return next((cue.stem for cue in self.statement.clause.words if 0 <= cue.span.start - value.span.end <= 1), "")

    @cached_property
    def limit(self) -> int:
        return limit_of(self.statement)

    @cached_property
    def conditions(self) -> list[Value]:
        """The other figures that say when it holds."""
        own = self.statement
        clauses = (own.clause, *(clause for clause in own.before[:1] if clause in own.condition))
        return [v for clause in clauses for v in clause.values if v is not own.value and v.kind != "locator"]

    def tier(self, own: Sequence[Value], asked: Sequence[Value]) -> int:
        """1 if the answer's other figures, or the user's, meet its conditions; -1 if they fail them."""
        tests = []
        for wanted in self.conditions:
            met = meets(wanted, own) if own else None
            is_band = isinstance(wanted, Quantity) and (wanted.bound or wanted.high)
            tests.append(meets(wanted, asked) if met is None and is_band and asked else met)
        return -1 if False in tests else int(True in tests)


class Traits(NamedTuple):
    """Of one link. Their weighted sum is the log of the odds that the source is restated, against none being."""

    # Shared words, by whether each side has them in the value's own clause or only around it.
    own_own: float = 0.0
    own_around: float = 0.0
    around_own: float = 0.0
    around_around: float = 0.0
    forms: float = 0.0  # Shared figures, rates and bounds.
    cover: float = 0.0
    back: float = 0.0
    near_theirs: float = 0.0
    near_both: float = 0.0
    same_opener: float = 0.0
    rival_words: float = 0.0
    same_unit: float = 0.0
    one_bare: float = 0.0
    same_noun: float = 0.0
    other_noun: float = 0.0
    same_rate: float = 0.0
    other_rate: float = 0.0
    one_range: float = 0.0
    same_limit: float = 0.0
    other_limit: float = 0.0
    limit_dropped: float = 0.0
    # Where the source stands.
    asked: float = 0.0
    claim_before: float = 0.0
    line_share: float = 0.0
    best_line: float = 0.0
    tier_met: float = 0.0
    tier_failed: float = 0.0
    taken: float = 0.0  # Another figure of the answer already restates it.
    same_record: float = 0.0
    same_passage: float = 0.0
    field: float = 0.0
    # The same for all the links of one statement.
    computed: float = 0.0
    figures_asked: float = 0.0
    wordiness: float = 0.0
    constant: float = 1.0

    @property
    def fit(self) -> float:
        return float(sum(map(mul, self, _WEIGHTS, strict=True)))


_WEIGHTS = Traits(**tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))


def shared_words(mine: Role, theirs: Role, rarity: Profile) -> tuple[float, ...]:
    """The first of the `Traits`, down to `rival_words`."""
    sums, held, returned = [0.0] * 5, 0.0, 0.0
    for key in sorted(mine.profile.keys() & theirs.profile.keys()):  # Sorted, so that a sum never varies.
        said, known, worth = mine.profile[key], theirs.profile[key], importance(key)
        sums[4 if key[0] == "#" else 2 * (said < 1) + (known < 1)] += said * known * worth * rarity.get(key, 1.0)
        held += worth * known * (said == 1)
        returned += worth * said * (known == 1)
    near = [key for key in theirs.near if mine.profile.get(key) == 1]
    return (
        *map(math.log1p, sums),
        held / (mine.size + 1),
        returned / (theirs.size + 1),
        math.log1p(sum(importance(key) * rarity.get(key, 1.0) for key in near)),
        math.log1p(sum(importance(key) * rarity.get(key, 1.0) for key in near if key in mine.near)),
        mine.opener == theirs.opener != "",
        mine.statement.bag.opposes(theirs.statement.bag),
    )


def shared_form(mine: Role, theirs: Role) -> tuple[float, ...]:
    """The next of the `Traits`, down to `limit_dropped`."""
    said, known = mine.statement.value, theirs.statement.value
    limits = (mine.limit * theirs.limit > 0, mine.limit * theirs.limit < 0, not mine.limit and theirs.limit != 0)
    if not (isinstance(said, Quantity) and isinstance(known, Quantity)):
        return (*[0.0] * 7, *limits)
    nouns, rates = bool(mine.noun and theirs.noun), bool(said.per and known.per)
    return (
        said.unit is known.unit is not BARE,
        (said.unit is BARE) != (known.unit is BARE),
        nouns and mine.noun == theirs.noun,
        nouns and mine.noun != theirs.noun,
        rates and said.per == known.per,
        rates and said.per != known.per,
        (said.high is None) != (known.high is None),
        *limits,
    )
