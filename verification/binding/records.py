"""What binding found for each claim."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from verification.binding.profiles import Profile, cover
from verification.binding.sources import Source
from verification.parsing.claims import Claim
from verification.parsing.comparing import Aspect, Comparison
from verification.parsing.cues import Cue
from verification.parsing.statements import Statement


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
    score: float  # Shared words, weighted by nearness and rarity. It ranks the links of one statement.
    scope: Profile  # The statement's words, with those of its sentence and the query.
    comparison: Comparison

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
    runner_up: float = 0.0  # The score of the best that conflicts with yet another value.
    coincidence: float = 1.0  # For a derived value, how often a wrong one would have followed too.

    @property
    def margin(self) -> float:
        """By how much the conflicting source fits better than the agreeing one."""
        return (self.rival.score if self.rival else 0.0) - (self.match.score if self.match else 0.0)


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
