"""A table's header or a JSON key often carries the unit of a bare number: `retention_hours: 96`, 价格(元)."""

import re
from dataclasses import replace
from functools import lru_cache

from verification.text.languages import Language
from verification.values.base import Value
from verification.values.qualifiers import leading_rates
from verification.values.quantity import Quantity
from verification.values.units import BARE, UNITS, Unit
from verification.values.vocabulary import Vocabulary, vocabulary

_BRACKETED = re.compile(r"\((?:单位:)?(万|亿)?([^()]+)\)$")
_HAN_TOTAL = re.compile("(工作日|天|小时|分钟|秒|月|年)(?:数|限)$")
_PER = re.compile(" per |/")
_LONE_LETTERS = {"c": "°C", "f": "°F", "s": "s", "g": "g", "m": "m", "h": "h", "w": "W"}
# As the last word of a key these name a thing, or a limit, more often than a unit.
_NOT_UNITS = {"time", "times", "day", "month", "year", "quarter", "week", "second", "hour", "mo", "min", "a"}


def with_header(value: Value, header: str) -> Value:
    if not isinstance(value, Quantity) or (value.unit is not BARE and value.per):
        return value
    scale, units, per = header_units(header, value.language)
    if units and value.unit is BARE:
        amount, high = value.amount * scale, value.high and value.high * scale
        value = replace(value, amount=amount, high=high, step=value.step * scale, unit=units[0], other_units=units[1:])
    return replace(value, per=per) if per and not value.per else value


@lru_cache(maxsize=4096)
def header_units(header: str, language: Language) -> tuple[int, tuple[Unit, ...], tuple[Unit, ...]]:
    """The scale, the units that may be meant, and the rate."""
    words = vocabulary(language)
    bracketed = _BRACKETED.search(header)
    measure, *rates = _PER.split(bracketed[2] if bracketed else header)
    per = [units[0] for rate in rates if (units := words.readings(rate.strip().partition(" ")[0]))]
    per += leading_rates(header, 0, len(header), words)
    adverbs = words.table("units", "rates.adverbs")
    per += [UNITS[adverbs[word]] for word in header.lower().split() if word in adverbs]
    scale = {"万": 10**4, "亿": 10**8}.get(bracketed[1], 1) if bracketed else 1
    units = words.readings(measure.strip()) if bracketed else _named_in(measure, words, rated=bool(rates))
    return scale, units, tuple(dict.fromkeys(per))


def _named_in(key: str, words: Vocabulary, *, rated: bool) -> tuple[Unit, ...]:
    if total := _HAN_TOTAL.search(key):
        return words.readings(total[1])
    names = key.lower().split()
    if len(names) > 1 and names[-1] in _LONE_LETTERS:
        return (UNITS[_LONE_LETTERS[names[-1]]],)
    # "days until expiry" leads with its unit; most keys end with theirs.
    for name in (" ".join(names[-2:]), *names[-1:], *(name for name in names[:-1] if name.endswith("s") or rated)):
        if name not in _NOT_UNITS and (units := words.readings(name)) and not units[0].is_count:
            return units
    return ()
