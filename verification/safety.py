"""When a correction may be applied with nobody looking, and how it is written into the answer as sent."""

import unicodedata
from functools import cache

import opencc

from verification.inquiry import Inquiry
from verification.parsing.comparing import limit_of
from verification.parsing.grammar import marks
from verification.parsing.statements import Statement
from verification.text.normalise import fold
from verification.values import Edit, Quantity, Relation, Value

_TO_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_MEDICAL = frozenset({"dose", "concentration", "contraindicated"})


def is_safe(inquiry: Inquiry, statement: Statement, right: Value) -> bool:
    """For one sourced value. The engine then checks the corrected text a second time."""
    said = statement.value
    if said is None or said.confidence < inquiry.tools.anchor_confidence or not inquiry.language.rewritable:
        return False
    if isinstance(said, Quantity) and isinstance(right, Quantity) and (said.high is None) != (right.high is None):
        return False  # A range may not fit where one figure stood.
    return not _is_relied_on(inquiry, said) and not _loosens_a_warning(inquiry, statement, said, right)


def _is_relied_on(inquiry: Inquiry, said: Value) -> bool:
    """A yes or no, the same figure again, or the user's own figure would be left standing on the old value.

    Conclusions and calculations are the engine's to find, since they bear on every check's corrections.
    """
    opening = inquiry.statements[0][0].clause
    if marks(inquiry.language, "verdict").match(opening.source, opening.span.start) and not opening.values:
        return True
    if any(said.relation(value) is not Relation.INCOMPARABLE for value in inquiry.query_values):
        return True
    return any(value.relation(said).agrees for value in inquiry.values if value.span != said.span)


def _loosens_a_warning(inquiry: Inquiry, statement: Statement, said: Value, right: Value) -> bool:
    if not (isinstance(said, Quantity) and isinstance(right, Quantity)):
        return False
    clauses = (statement.clause, *statement.before, *statement.after)
    warns = any(clause.has("warning") or clause.bag.concepts & _MEDICAL for clause in clauses)
    if not warns:
        return False
    if said.dimension != right.dimension or (said.per != right.per and said.per and right.per):
        return True
    higher = (right.base_high or right.base) > (said.base_high or said.base)
    lower = right.base < said.base
    floor = limit_of(statement) > 0 or said.recurring
    return (lower if floor else higher) or (said.high is not None and lower)


@cache
def _to_traditional() -> opencc.OpenCC:
    return opencc.OpenCC("s2t")


def as_written(inquiry: Inquiry, edit: Edit) -> str:
    """An edit's text in the answer's own characters, with any bold mark that the edit would swallow."""
    response, text = inquiry.response, edit.text
    replaced = response.quote(edit.span)
    text = text.translate({ord(fold(c)): c for c in replaced if len(fold(c)) == 1})
    if any(unicodedata.east_asian_width(character) == "F" and character.isalnum() for character in replaced):
        text = text.translate(_TO_FULL_WIDTH)
    if not text.isascii() and any(
        "一" <= character <= "鿿" and fold(character) != character for character in response.original
    ):
        text = str(_to_traditional().convert(text))
    if replaced.count("**") % 2:
        closes = response.original.count("**", 0, response.to_original(edit.span).start) % 2
        text = f"{text}**" if closes else f"**{text}"
    return text
