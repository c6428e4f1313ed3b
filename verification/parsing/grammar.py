"""Negation, force and mood, read from the packs' `grammar` lists."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from verification.text.languages import Language
from verification.text.spans import Span
from verification.values.vocabulary import vocabulary


class Force(StrEnum):
    PLAIN = "plain"
    REQUIRED = "required"
    ADVISED = "advised"
    ALLOWED = "allowed"
    CERTAIN = "certain"
    LIKELY = "likely"


class Mood(StrEnum):
    ASSERTED = "asserted"
    SUPPOSED = "supposed"  # "If it is 12 hours…"
    REPORTED = "reported"  # "You said 12 hours."
    ASKED = "asked"


@cache
def marks(language: Language, key: str) -> re.Pattern[str]:
    """One of the `grammar` lists, with the Chinese and English words that may turn up in any text."""
    return re.compile(vocabulary(language).any("grammar", key), re.IGNORECASE)


@cache
def _negation(language: Language) -> re.Pattern[str]:
    return re.compile(f"{marks(language, 'not_negation').pattern}|(?P<no>{marks(language, 'negation').pattern})", re.I)


@cache
def _force(language: Language) -> re.Pattern[str]:
    forces = (force for force in Force if force is not Force.PLAIN)
    return re.compile("|".join(f"(?P<{f}>{marks(language, f'force.{f}').pattern})" for f in forces), re.IGNORECASE)


def negations(text: str, clause: Span, language: Language, ignored: Iterable[Span] = ()) -> list[Span]:
    found = [Span(*mark.span()) for mark in _negation(language).finditer(text, *clause) if mark["no"]]
    return [span for span in found if not any(span.overlaps(other) for other in ignored)] if found else found


def force_of(text: str, clause: Span, language: Language) -> tuple[Force, Span | None]:
    """A word such as "can" or "need" gives way to a more telling one in the same clause."""
    found = [(Force(mark.lastgroup or ""), Span(*mark.span())) for mark in _force(language).finditer(text, *clause)]
    weak = (Force.ALLOWED, Force.REQUIRED)
    return min(found, key=lambda pair: pair[0] in weak, default=(Force.PLAIN, None))


def mood_of(text: str, clause: Span, language: Language) -> Mood:
    if text[clause.end - 1 : clause.end] in ("?", "？"):
        return Mood.ASKED
    if marks(language, "reporting").search(text, *clause):
        return Mood.REPORTED
    return Mood.SUPPOSED if marks(language, "supposing").search(text, *clause) else Mood.ASSERTED
