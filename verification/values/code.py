"""Values that name rather than measure: versions, identifiers, and locators such as 第133条之一 or Article 17(3)."""

import re
from dataclasses import dataclass

from verification.text.spans import Span
from verification.values.base import Edit, Relation, Value
from verification.values.numerals import chinese_numeral
from verification.values.quantity import Quantity
from verification.values.units import BARE

_SAME_LEVEL = {"article", "section"}  # Answers call a contract's clause by either name.


@dataclass(slots=True, kw_only=True, eq=False)
class Code(Value):
    label: str  # "version", "identifier", or a locator's level: "article", "section", "chapter"…
    parts: tuple[str, ...]
    body: Span  # Without the label.

    @property
    def kind(self) -> str:
        return self.label if self.label in ("version", "identifier") else "locator"

    @property
    def number(self) -> str:
        return ".".join(self.parts).replace(".之", "-")

    @property
    def normal(self) -> str:
        return self.number if self.label == "identifier" else f"{self.label} {self.number}"

    def relation(self, other: Value) -> Relation:
        if isinstance(other, Quantity):  # A contract numbers its clause "3.2", and JSON holds a code as a number.
            return Relation.EQUAL if other.unit is BARE and other.text == self.number else Relation.INCOMPARABLE
        if not isinstance(other, Code):
            return Relation.INCOMPARABLE
        if self.label != other.label and not {self.label, other.label} <= _SAME_LEVEL:
            same = self.kind != other.kind and self.parts == other.parts
            return Relation.EQUAL if same else Relation.INCOMPARABLE
        if self.label == "identifier":
            return _identifiers(self.number, other.number)
        short, long = sorted((self.parts, other.parts), key=len)
        rest = long[len(short) :]
        if long[: len(short)] != short or (rest and rest[0].startswith("之")):
            return Relation.DIFFERENT
        return Relation.WITHIN if set(rest) - {"0"} else Relation.EQUAL

    def restate(self, other: Value) -> Edit | None:
        if not isinstance(other, Code) or other.kind != self.kind:
            return None
        mine, theirs = self.written(self.body), other.written(other.body)
        if self.kind == "locator" and len(other.parts) == 1 and other.number.isdigit() and len(self.parts) == 1:
            theirs = other.number if mine.isascii() else chinese_numeral(int(other.number))
        elif self.kind == "locator" and self.text.startswith("第") != other.text.startswith("第"):
            return None
        elif self.text.startswith("第"):
            return Edit(self.span, other.text)
        return Edit(self.body, theirs)


def _identifiers(mine: str, theirs: str) -> Relation:
    """Two of one pattern differ. Two of different patterns name different kinds of thing."""
    if re.sub(r"[-_ ]", "", mine.lower()) == re.sub(r"[-_ ]", "", theirs.lower()):
        return Relation.EQUAL
    return Relation.DIFFERENT if _shape(mine) == _shape(theirs) else Relation.INCOMPARABLE


def _shape(identifier: str) -> str:
    if re.search("[0-9]", identifier):
        return re.sub("[0-9]+", "0", identifier.lower())
    return re.sub("[a-z]+(?:[-_][a-z]+)*", "a", identifier.lower())
