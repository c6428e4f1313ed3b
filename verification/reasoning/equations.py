"""Sums written out in full, such as "3 × $45 + $8 = $143"."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

from verification.reasoning.operands import is_operand
from verification.text.languages import Language, alternation
from verification.values import Quantity
from verification.values.units import BARE

_SIGNS = {"+": ["+"], "-": ["-", "–"], "*": ["×", "*", "re:\\bx\\b"], "/": ["÷", "/"], "=": ["=", "≈"]}
_MOST_OPERANDS = 12
_LABEL = r"(?: ?[^\W\d]{1,12}){0,2}?"  # What a figure counts, where that is no unit: "3 mugs × $45".
_OPERATOR_BEFORE, _SIGN_AFTER = re.compile(r"[-+×*÷/][ (]*$"), re.compile(r"[ )]*[-+×*÷/=≈]")
_HYPHENATED = re.compile(r"\d-\d")
_Token = str | Quantity


@cache
def _joint(language: Language) -> re.Pattern[str]:
    names = {"+": "plus", "-": "minus", "*": "times", "/": "over", "=": "equals"}
    signs = "|".join(
        f"(?P<{names[sign]}>{alternation([*marks, *language.words('calculating', f'signs.{names[sign]}')])})"
        for sign, marks in _SIGNS.items()
    )
    return re.compile(rf"{_LABEL}(?P<closed>[ )]*)(?:{signs})(?P<opened>[ (]*)", re.IGNORECASE)


def _tokens_before(text: str, figures: Sequence[Quantity], language: Language) -> list[_Token]:
    """The expression on the left of the "=" that stands before the last figure."""
    tokens: list[_Token] = []
    for place in range(len(figures) - 1, max(0, len(figures) - 1 - _MOST_OPERANDS), -1):
        left, right = figures[place - 1], figures[place]
        joint = _joint(language).fullmatch(text, left.span.end, right.span.start)
        if not joint or bool(joint["equals"]) == bool(tokens):
            break
        sign = next(
            s for s, name in zip(_SIGNS, ("plus", "minus", "times", "over", "equals"), strict=True) if joint[name]
        )
        tokens[:0] = [
            left,
            *joint["closed"].replace(" ", ""),
            *([sign, *joint["opened"].replace(" ", "")] if tokens else []),
        ]
    if not tokens or not isinstance(first := tokens[0], Quantity):
        return []
    missing = tokens.count(")") - tokens.count("(")
    lead = text[max(0, first.span.start - 12) : first.span.start]
    cut_short = re.search(r"[-+×*÷/^√)][ (]*$", lead) and not re.search(r"(?:^|\n) *[-*+] $", lead)
    return [] if cut_short or missing < 0 or lead.count("(") < missing else [*"(" * missing, *tokens]


def _evaluated(tokens: list[_Token], amounts: dict[Quantity, Fraction]) -> Fraction:
    def factor() -> Fraction:
        token = tokens.pop(0)
        if isinstance(token, Quantity):
            return amounts[token]
        value = total()
        tokens.pop(0)
        return value

    def product() -> Fraction:
        value = factor()
        while tokens and tokens[0] in ("*", "/"):
            value = value * factor() if tokens.pop(0) == "*" else value / factor()
        return value

    def total() -> Fraction:
        value = product()
        while tokens and tokens[0] in ("+", "-"):
            value = value + product() if tokens.pop(0) == "+" else value - product()
        return value

    return total()


def is_in_a_sum(text: str, figure: Quantity) -> bool:
    """It is an operand of a written sum, and so not a result."""
    start, end = figure.span
    return bool(_OPERATOR_BEFORE.search(text, max(0, start - 3), start) and _SIGN_AFTER.match(text, end))


def is_in_a_code(text: str, figure: Quantity) -> bool:
    """It is one group of a hyphenated account, order or telephone number."""
    start, end = figure.span
    return figure.unit is BARE and bool(_HYPHENATED.search(text, max(0, start - 2), end + 2))


def _is_no_sum(text: str, operands: Sequence[Quantity], stated: Quantity) -> bool:
    """ "Account 6620-1187 is $5,000" and "9-11 is 3 days" subtract nothing."""
    if not all(text[a.span.end : b.span.start] in ("-", "–", "/") for a, b in pairwise(operands)):
        return False
    signed = any(sign in text[operands[-1].span.end : stated.span.start] for sign in _SIGNS["="])
    from_nowhere = stated.unit is not BARE and stated.kind != "percent" and all(q.unit is BARE for q in operands)
    return not signed or (from_nowhere and "/" not in text[operands[0].span.end : operands[-1].span.start])


def read_equation(text: str, figures: Sequence[Quantity], language: Language) -> tuple[list[Quantity], list[Fraction]]:
    """The operands of the sum whose result is the last figure, and what it can fairly come to in that figure's unit."""
    stated, tokens = figures[-1], _tokens_before(text, figures, language)
    operands = [token for token in tokens if isinstance(token, Quantity)]
    goes_on = re.match(r" ?[-+×*÷/^] ?[\d($]", text[stated.span.end : stated.span.end + 4])
    if len(operands) < 2 or goes_on or not all(is_operand(q) or not q.amount for q in operands):
        return [], []
    if _is_no_sum(text, operands, stated):
        return [], []
    is_share = stated.kind == "percent"
    if (
        not is_share
        and any(q.kind == "percent" and "+" in tokens + ["+"] * ("-" in tokens) for q in operands)
        and "(" not in tokens
        and "*" not in tokens
    ):
        return [], []  # "$80 + 10%" means a tenth of $80.
    converted = {
        q: q.base
        if q.kind == "percent"
        else stated.unit.from_base(q.base)
        if q.dimension == stated.dimension
        else q.amount
        for q in operands
    }
    written = {q: q.base if q.kind == "percent" else q.amount for q in operands}
    try:
        results = [_evaluated(list(tokens), amounts) for amounts in (converted, written, {q: q.base for q in operands})]
    except ZeroDivisionError, IndexError:
        return [], []
    if is_share:
        return operands, [stated.unit.from_base(results[0]), results[0]]
    mixed = stated.unit is not BARE and any(q.dimension not in (stated.dimension, "", "ratio") for q in operands)
    return operands, [*results[:2], *([stated.unit.from_base(results[2]), results[2]] if mixed else [])]
