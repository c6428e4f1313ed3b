"""Curated knowledge as the engine reads it."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum


class Tier(StrEnum):
    """The later wins."""

    STANDARD = "standard"
    INDUSTRY = "industry"
    PRIVATE = "private"


@dataclass(frozen=True, slots=True, kw_only=True)
class Dated:
    valid_from: date | None = None
    valid_until: date | None = None  # The last day on which it holds.

    def in_force(self, day: date) -> bool:
        return (self.valid_from or date.min) <= day <= (self.valid_until or date.max)


@dataclass(frozen=True, slots=True)
class Term(Dated):
    term: str
    type: str = ""
    aliases: tuple[str, ...] = ()
    pattern: str = ""  # RE2.
    tier: Tier = Tier.STANDARD
    replaced_by: str = ""
    reference: str = ""


@dataclass(frozen=True, slots=True)
class Fact(Dated):
    subject: str
    attribute: str
    value: str  # As the curator wrote it: 18, 3.5–5.5, 2019-04-16, not refundable, a|b|c.
    unit: str = ""
    condition: str = ""
    attribute_aliases: tuple[str, ...] = ()
    source: str = ""  # A fact with no source flags an answer but never rewrites one.
    updated: date | None = None
    reference: str = ""
