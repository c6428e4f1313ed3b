"""Whether a clause is good news or bad for the one who asks: "you can", "no fee" against "you cannot", "a fee"."""

import re
from collections.abc import Sequence

from verification.reasoning.discourse import LinkedClause
from verification.text.languages import alternation
from verification.text.spans import Span
from verification.values import Edit


def _marks(clause: LinkedClause, key: str) -> list[Span]:
    return clause.find(clause.language.pattern("concluding", key))


def _sign(clause: LinkedClause, settled: Sequence[Span]) -> int:
    """By its negations, apart from words such as "free" and "excluded" whose sense has been counted already."""
    denials = [span for span in clause.negations if not any(word.overlaps(span) for word in settled)]
    return -1 if len(denials) % 2 else 1


def valence(clause: LinkedClause, obliged_after: int | None = None) -> int:
    """In a rule, a "must" before the figure sets a condition; only one after `obliged_after` sets a burden."""
    waived = _marks(clause, "waiving")
    duties = [span for span in _marks(clause, "obliging") if span.start >= (obliged_after or 0)]
    if obliged_after is not None and _marks(clause, "preconditions"):
        duties = []
    burdens = _marks(clause, "adverse")
    return (-1 if (burdens or duties) and not waived else 1) * _sign(clause, [*waived, *burdens])


def outcome_of(premise: LinkedClause) -> int:
    """1 if it says that a requirement is met, -1 if that it is not, else 0."""
    if unmet := _marks(premise, "unmet"):
        return -_sign(premise, unmet)
    met = _marks(premise, "met")
    bounds = [q.bound_span for q in premise.quantities if q.bound_span]
    if not met or any(word.overlaps(bound) for word in met for bound in bounds):
        return 0
    return _sign(premise, ())


def reversal(clause: LinkedClause) -> Edit | None:
    """The smallest change that makes the clause say the opposite."""
    rows = clause.language.get("concluding", "reversals") or ()
    negative = not clause.polarity and _sign(clause, _marks(clause, "waiving")) < 0
    opposites = {row[negative]: row[not negative] for row in reversed(rows)}
    found = clause.find(re.compile(alternation(opposites), re.IGNORECASE))
    if not found:
        return None
    word = found[0].of(clause.source)
    opposite = opposites[word.lower()]
    return Edit(found[0], opposite.capitalize() if word[0].isupper() else opposite)
