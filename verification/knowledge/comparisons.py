"""The operators of a condition. Each answers True, False, or None where the value cannot be read."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from verification.knowledge.patterns import Pattern, any_of
from verification.text.normalise import fold

Test = Callable[[Any], bool | None]

_ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
OPERATORS = ("contains", "matches", "eq", "ne", "in", *_ORDERS, "exists")

_CURRENCY = r"(?:[$¥€£元块]|US\$|USD|CNY|RMB|EUR|GBP)"
_NUMBER = re.compile(
    rf"{_CURRENCY}? ?(?P<digits>[-+]?(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?(?:e[-+]?\d{{1,3}})?) ?{_CURRENCY}?",
    re.IGNORECASE,
)


def as_number(value: Any) -> Decimal | None:
    """A number, also when it was sent as text such as "1,200.50" or "620元"."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    match = _NUMBER.fullmatch(fold(str(value)).strip())
    return Decimal(match["digits"].replace(",", "")) if match else None


def pattern_of(op: str, value: Any) -> Pattern | None:
    if op == "matches":
        if not isinstance(value, str) or not value:
            raise ValueError('"matches" needs a pattern')
        return Pattern(value)
    if op == "contains":
        words = [value] if isinstance(value, str) else value
        if not isinstance(words, list) or not words or not all(isinstance(w, str) and w.strip("* ") for w in words):
            raise ValueError('"contains" needs a word, or a list of words')
        return any_of(word.strip() for word in words)
    return None


def build_test(op: Any, value: Any) -> Test:
    if op not in OPERATORS:
        raise ValueError(f"unknown op {op!r}; use one of {', '.join(OPERATORS)}")
    if pattern := pattern_of(op, value):
        return lambda found: None if isinstance(found, dict | list) else pattern.found_in(fold(str(found)))
    if op in _ORDERS:
        return _ordering(op, value)
    return (lambda found: True) if op == "exists" else _equality(op, value)


def _ordering(op: str, value: Any) -> Test:
    limit = as_number(value)
    if limit is None:
        raise ValueError(f'"{op}" needs a number, not {value!r}')
    return lambda found: None if (number := as_number(found)) is None else bool(_ORDERS[op](number, limit))


def _equality(op: str, value: Any) -> Test:
    values = value if op == "in" else [value]
    if not isinstance(values, list) or not all(isinstance(item, str | int | float) for item in values):
        raise ValueError('"in" needs a list of values' if op == "in" else f'"{op}" needs one value')
    wanted = {_comparable(item) for item in values}
    return lambda found: None if isinstance(found, dict | list) else (_comparable(found) in wanted) != (op == "ne")


def _comparable(value: Any) -> Decimal | str:
    number = as_number(value)
    return fold(str(value)).strip().casefold() if number is None else number
