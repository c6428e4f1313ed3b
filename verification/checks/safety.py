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
    return not _is_relied_on(inquiry, statement, said) and not _loosens_a_warning(inquiry, statement, said, right)


def _is_relied_on(inquiry: Inquiry, statement: Statement, said: Value) -> bool:
    """A conclusion, a yes or no, or the same figure again would be left standing on the old value."""
    text, language = inquiry.response.normal, inquiry.language
    if marks(language, "concluding").search(
        text, statement.before[-1].span.start if _in_answer(statement) else statement.clause.span.start
    ):
        return True
    opening = inquiry.statements[0][0].clause
    if marks(language, "verdict").match(text, opening.span.start) and (inquiry.query_values or not opening.values):
        return True
    others = [value for value in inquiry.values if value.span != said.span]
    asked = any(said.relation(value) is not Relation.INCOMPARABLE for value in inquiry.query_values)
    return asked or any(value.relation(said).agrees or _is_computed_from(value, said, inquiry) for value in others)


def _in_answer(statement: Statement) -> bool:
    return bool(statement.before) and statement.before[-1].source is statement.clause.source


def _is_computed_from(result: Value, said: Value, inquiry: Inquiry) -> bool:
    if not (isinstance(result, Quantity) and isinstance(said, Quantity) and said.base):
        return False
    inputs = [
        v.base
        for v in (*inquiry.values[:40], *inquiry.query_values[:40])
        if isinstance(v, Quantity) and v is not result and v.span != said.span
    ]
    return any(
        result.base
        in (x * said.base, x / said.base, x + said.base, abs(x - said.base), x * (1 - said.base), x * (1 + said.base))
        for x in inputs
    )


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
