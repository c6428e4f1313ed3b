"""The one comparison of what an answer says with what is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from verification.parsing.cues import Bag, share_held
from verification.parsing.grammar import Force, Mood
from verification.parsing.statements import Statement
from verification.values import Bound, Quantity, Relation, Value

_SAME_ATTRIBUTE = 0.6
_AROUND = 0.8
_NUDGE = Fraction(1, 10**6)
_OVERSTATED = {
    (Force.REQUIRED, Force.ADVISED),
    (Force.REQUIRED, Force.ALLOWED),
    (Force.ADVISED, Force.REQUIRED),
    (Force.ALLOWED, Force.REQUIRED),
    (Force.CERTAIN, Force.LIKELY),
}


class Agreement(StrEnum):
    AGREES = "agrees"
    CONFLICTS = "conflicts"
    NARROWER = "narrower"  # True of part of what is known: one point of a range, one case under a limit.
    UNRELATED = "unrelated"


class Aspect(StrEnum):
    VALUE = "value"
    UNIT = "unit"
    BOUND = "bound"
    POLARITY = "polarity"
    FORCE = "force"
    RIVAL = "rival"  # One word of a pair that exclude each other, such as "upload" and "download".


@dataclass(frozen=True, slots=True)
class Comparison:
    agreement: Agreement
    aspect: Aspect = Aspect.VALUE  # Where they conflict.
    right: Value | None = None  # What the stated value should have been.


UNRELATED = Comparison(Agreement.UNRELATED)
_AGREES, _NARROWER = Comparison(Agreement.AGREES), Comparison(Agreement.NARROWER)


def compare(stated: Statement, known: Statement, *, aligned: bool = False) -> Comparison:
    """`aligned` says that the caller has already found them to be about the same thing."""
    if not aligned and not about_the_same(stated, known):
        return UNRELATED
    if stated.value and known.value:
        return _compare_values(stated, stated.value, known, known.value)
    return compare_wording(stated, known)


def about_the_same(stated: Statement, known: Statement) -> bool:
    if stated.mood is not Mood.ASSERTED or (
        stated.subject and known.subject and stated.subject.normal != known.subject.normal
    ):
        return False
    around = Bag(cue for clause in stated.condition for cue in clause.cues)
    conditions = (cue for clause in known.condition for cue in clause.cues)
    if any(bag.rules_out(cue) for cue in conditions for bag in (stated.bag, around) if not stated.bag.holds(cue)):
        return False
    return share_held(known.attribute, (stated.bag, 1.0), (around, _AROUND)) >= _SAME_ATTRIBUTE


def compare_wording(stated: Statement, known: Statement) -> Comparison:
    """Polarity and force, of two clauses about the same thing."""
    rival = any(stated.bag.rules_out(cue) for cue in known.attribute) and any(
        map(known.bag.rules_out, stated.attribute)
    )
    if stated.clause.polarity != known.clause.polarity:
        return UNRELATED if rival else Comparison(Agreement.CONFLICTS, Aspect.POLARITY)
    if rival:
        return Comparison(Agreement.CONFLICTS, Aspect.RIVAL)
    if stated.clause.polarity and (stated.force, known.force) in _OVERSTATED:
        return Comparison(Agreement.CONFLICTS, Aspect.FORCE)
    return _AGREES


def _compare_values(stated: Statement, said: Value, known: Statement, true: Value) -> Comparison:
    if isinstance(said, Quantity) and isinstance(true, Quantity):
        true = _end_meant(stated, said, true)
    relation = said.relation(true)
    if stated.polarity != known.polarity:
        return Comparison(Agreement.CONFLICTS, Aspect.POLARITY) if relation is Relation.EQUAL else UNRELATED
    if not stated.polarity and not relation.agrees:
        return UNRELATED
    if isinstance(said, Quantity) and isinstance(true, Quantity):
        return _compare_quantities(stated, said, known, true, relation)
    if relation is Relation.DIFFERENT:
        return Comparison(Agreement.CONFLICTS, right=true)
    return _AGREES if relation.agrees else _NARROWER if relation is Relation.WITHIN else UNRELATED


def limit_of(statement: Statement) -> int:
    """-1 if it gives a ceiling, by its bound or by a word such as "maximum"; 1 for a floor; else 0."""
    concepts = statement.bag.concepts
    return statement.bound.direction or ("min" in concepts) - ("max" in concepts)


def _end_meant(stated: Statement, said: Quantity, true: Quantity) -> Quantity:
    """ "Up to $500" speaks of the top of a range."""
    if true.high is None or said.high is not None or not (limit := limit_of(stated)):
        return true
    ends = [replace(true, amount=amount, high=None) for amount in (true.amount, true.high)]
    return next((end for end in ends if said.relation(end).agrees and said.bound), ends[limit < 0])


def _compare_quantities(
    stated: Statement, said: Quantity, known: Statement, true: Quantity, relation: Relation
) -> Comparison:
    same_figure = (said.amount, said.high) == (true.amount, true.high)
    if relation.agrees:
        # "Over 30 days is too late" agrees with "within 30 days"; "at least 30 days" does not.
        opposite = {said.bound, true.bound} == {"≤", "≥"} and stated.clause.polarity == known.clause.polarity
        return Comparison(Agreement.CONFLICTS, Aspect.BOUND) if opposite else _AGREES
    if relation is Relation.INCOMPARABLE:
        measured = all(q.dimension and not q.unit.is_count for q in (said, true))
        return Comparison(Agreement.CONFLICTS, Aspect.UNIT, true) if same_figure and measured else UNRELATED
    if relation is Relation.WITHIN and (said.high is None or true.high is None):
        return _NARROWER
    if not same_figure and _is_a_case_of(stated, said, known, true):
        return _NARROWER
    return Comparison(Agreement.CONFLICTS, Aspect.UNIT if same_figure else Aspect.VALUE, true)


def _is_a_case_of(stated: Statement, said: Quantity, known: Statement, true: Quantity) -> bool:
    """300 mg keeps to a limit of 400, and "over 12 hours" is true of 18. Two different limits conflict."""
    mine, theirs = limit_of(stated), limit_of(known)
    if theirs and (mine != theirs or stated.force is Force.ADVISED):
        return not mine * theirs < 0 and true.bounded(theirs).admits(said)
    return not theirs and said.bound in ("<", ">") and said.admits(true)


def meets(wanted: Value, values: Sequence[Value]) -> bool | None:
    """Do these values meet a condition such as "under 7 days"? None if none is of its kind."""
    if not isinstance(wanted, Quantity):
        relations = {value.relation(wanted) for value in values} - {Relation.INCOMPARABLE}
        return any(relation is not Relation.DIFFERENT for relation in relations) if relations else None
    alike = [value for value in values if isinstance(value, Quantity) and value.dimension == wanted.dimension]
    # "Under 7 days" is a shade less than 7 days, and "7 days or more" a shade more.
    points = [replace(v, amount=v.amount + _NUDGE * v.bound.direction, bound=Bound.EXACT) for v in alike]
    if not wanted.bound and wanted.high is None:
        return any(value.relation(wanted).agrees for value in alike) if alike else None
    return any(map(wanted.admits, points)) if alike else None
