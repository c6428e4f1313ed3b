"""Which of the context's values a stated one can be set beside at all."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from verification.binding.sources import SourceLine
from verification.binding.traits import Role
from verification.parsing.comparing import Agreement, Aspect, Comparison
from verification.parsing.statements import Statement
from verification.values import Code, Moment, Quantity, Value
from verification.values.measures import unit_pairs
from verification.values.units import BARE
from verification.values.vocabulary import vocabulary


def figure_key(value: Value) -> object:
    """Equal for two values that an answer would write alike, whatever unit or year either leaves out."""
    if isinstance(value, Quantity):
        return value.amount.as_integer_ratio()
    return (value.month, value.day, value.weekday, value.minutes) if isinstance(value, Moment) else value.normal


def may_compare(said: Value, known: Value) -> bool:
    """A quick test, so that the exact comparison is made seldom."""
    if isinstance(said, Quantity) and isinstance(known, Quantity):
        return bool(unit_pairs(said, known)) or said.amount == known.amount
    if type(said) is type(known):
        return True
    return any(isinstance(value, Quantity) and value.unit is BARE for value in (said, known))


def bears_on(mine: Role, theirs: Role, comparison: Comparison) -> bool:
    """Any two numbers differ, but only two that count or measure the same thing are rivals."""
    said, known = mine.statement.value, theirs.statement.value
    if comparison.agreement is Agreement.UNRELATED:
        return False
    if not (isinstance(said, Quantity) and isinstance(known, Quantity)):
        return not (mine.noun and isinstance(known, Code))
    if mine.noun and said.unit is BARE and known.unit is not BARE and not known.unit.is_count:
        return known.unit.is_money and comparison.agreement is Agreement.AGREES  # Two jabs are not two weeks.
    if comparison.agreement is Agreement.AGREES or comparison.aspect is not Aspect.VALUE:
        return True
    return known.confidence >= 0.8 and said.ordinal == known.ordinal and are_alike(mine, theirs)


def are_alike(mine: Role, theirs: Role) -> bool:
    """By their units alone."""
    said, known = mine.statement.value, theirs.statement.value
    if not (isinstance(said, Quantity) and isinstance(known, Quantity)):
        return type(said) is type(known)
    if said.unit is BARE or known.unit is BARE:
        bare, other = (mine, known) if said.unit is BARE else (theirs, said)
        return other.unit is BARE or other.unit.is_count or not bare.noun
    return True


def spread(said: Value | None, known: Value | None) -> float:
    """The log of the ratio between two measures, the greater to the less."""
    if not (isinstance(said, Quantity) and isinstance(known, Quantity)):
        return 0.0
    first, second = (float(q.base if said.dimension == known.dimension else q.amount) for q in (said, known))
    return abs(math.log(first / second)) if first > 0 and second > 0 else 0.0


def is_computed(statement: Statement) -> bool:
    return any(clause.has("result") for clause in (statement.clause, *statement.before[:1]))


def as_meant(statement: Statement, lines: Sequence[SourceLine]) -> Statement:
    """Where the context gives times of day, the five in "open until five" is one."""
    value, clause = statement.value, statement.clause
    if not (isinstance(value, Quantity) and value.unit is BARE and value.high is None):
        return statement
    if value.amount.denominator != 1 or not 1 <= value.amount <= 12:
        return statement
    counts = any(0 <= cue.span.start - value.span.end <= 1 for cue in clause.words)
    if counts or not vocabulary(clause.language).before("dates", "before_hour")(clause.source, value.span.start):
        return statement
    if not any(known.kind == "time" for line in lines for known in line.values):
        return statement
    hour = Moment(span=value.span, text=value.text, language=value.language, confidence=0.8, ambiguous=True)
    return replace(statement, value=replace(hour, minutes=int(value.amount) * 60, parts={"hour": value.span}))


def whole_name(name: str, text: str) -> bool:
    return name in text and re.search(f"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", text) is not None
