"""What binding found for each claim."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from verification.binding.profiles import Profile, cover
from verification.binding.sources import Source
from verification.binding.stance import Stance
from verification.binding.traits import Traits
from verification.binding.working import Working
from verification.parsing.claims import Claim
from verification.parsing.comparing import Agreement, Aspect, Comparison
from verification.parsing.cues import Cue
from verification.parsing.statements import Statement
from verification.values import Value

_NO_TRAITS, _NO_FIT = Traits(), -10.0


class Standing(StrEnum):
    """How a stated value is accounted for, the best first."""

    EQUAL = "equal"
    CONVERTED = "converted"  # Or rounded.
    WITHIN = "within"  # A case of a range or a limit.
    QUERY = "query"
    DERIVED = "derived"
    DENIED = "denied"  # The answer says that it is not so.
    ABSENT = "absent"
    SWAPPED = "swapped"  # The context has it, but another row or tier fits the words better.
    CONFLICT = "conflict"


@dataclass(eq=False)
class Link:
    """A statement of the answer and one of the context. Most links lose on score, so the rest is worked out late."""

    stated: Statement
    source: Source
    score: float  # Shared words, weighted by nearness and rarity.
    scope: Profile  # The statement's words, with those of its sentence and the query.
    comparison: Comparison
    traits: Traits = _NO_TRAITS
    fit: float = 0.0  # For two values, the log of the odds that this source is the one restated. It ranks the links.

    @cached_property
    def cover(self) -> float:
        """The share of the answer's words that the source holds."""
        return cover(_telling(self.stated), self.source.profile)

    @cached_property
    def back(self) -> float:
        """The share of the source's words that the answer, or the query, holds."""
        return cover(_telling(self.source.statement), self.scope)


def _telling(statement: Statement) -> list[Cue]:
    """Its own words or, where it has none, as in "…, and 60 on Sundays", those of the clause before."""
    cues = statement.attribute or next((clause.cues for clause in statement.before), ())
    return [cue for cue in cues if not any(span.overlaps(cue.span) for span in statement.clause.negations)]


@dataclass(frozen=True, slots=True)
class ValueRecord:
    statement: Statement
    standing: Standing
    match: Link | None = None  # The best source that agrees.
    rival: Link | None = None  # The best source that conflicts.
    links: tuple[Link, ...] = ()  # The best first.
    working: Working | None = None

    @property
    def coincidence(self) -> float:
        return self.working.chance if self.working else 1.0

    @property
    def lead(self) -> float:
        """By how much the rival fits better than any source that gives yet another value."""
        if self.rival is None or (known := self.rival.comparison.right) is None:
            return 0.0
        others = (link.fit for link in self.links if (right := link.comparison.right) and _differ(right, known))
        return self.rival.fit - next(others, _NO_FIT)

    def odds(self, agreement: Agreement) -> float | None:
        """The log of the odds that one of the sources that stand so to the value is restated, against none being."""
        total = sum(math.exp(link.fit) for link in self.links if link.comparison.agreement is agreement)
        return math.log(total) if total else None

    @property
    def doubt(self) -> float:
        """The chance, going by the words around it, that the value restates a source which says otherwise."""
        odds = [(math.exp(link.fit), link.comparison.agreement) for link in self.links]
        return sum(o for o, agreement in odds if agreement is Agreement.CONFLICTS) / (1 + sum(o for o, _ in odds))

    @property
    def margin(self) -> float:
        """By how much the conflicting source fits better than the agreeing one."""
        return (self.rival.fit if self.rival else _NO_FIT) - (self.match.fit if self.match else _NO_FIT)


def _differ(one: Value, other: Value) -> bool:
    return one is not other and not one.relation(other).agrees


@dataclass(frozen=True, slots=True)
class WordingRecord:
    statement: Statement
    link: Link  # The nearest clause of the context.
    agreeing: float  # The score of the nearest clause that does not conflict.

    def conflicts_in(self, aspect: Aspect) -> bool:
        return self.link.comparison.agreement == "conflicts" and self.link.comparison.aspect is aspect


@dataclass(frozen=True, slots=True)
class ClaimRecord:
    claim: Claim
    values: tuple[ValueRecord, ...]
    wordings: tuple[WordingRecord, ...]
    stance: Stance
    stances: tuple[Stance, ...]  # Of the nearest lines, the nearest first.
