"""Where a text gives a certain value, however it is written, or a certain name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from verification.findings import Kind
from verification.knowledge.names import whole_word
from verification.text.languages import every_pattern
from verification.text.normalise import fold
from verification.text.spans import Span
from verification.values import Moment, Quantity, Relation, Value, read_values

_CLAUSE_SO_FAR = re.compile(r"[^，,。；;.!?！？\n]*$")
_DENIAL_REACH = 24
_SHORT_WORD = 5


@dataclass(frozen=True, slots=True)
class Occurrence:
    span: Span
    kind: Kind
    denied: bool  # "Not 60 days", "no longer Delaware".
    edit_span: Span
    correction: str | None


@lru_cache(maxsize=10_000)
def as_value(text: str) -> Value | None:
    """None for a name."""
    folded = fold(text).strip()
    values = read_values(folded) if folded else []
    return values[0] if len(values) == 1 and len(values[0].text) * 2 > len(folded) else None


def occurrences(sought: str, replacement: str, text: str, values: Sequence[Value]) -> Iterator[Occurrence]:
    wanted, other = as_value(sought), as_value(replacement)
    if wanted is None:
        for match in re.finditer(_name_pattern(fold(sought), replacement), text, re.IGNORECASE):
            span = Span(*match.span())
            if not sought.isascii() or whole_word(text, span):
                yield Occurrence(span, Kind.WRONG_ENTITY, _is_denied(text, span), span, replacement)
        return
    for value in values:
        if _is_same(value, wanted) and not (other and value.relation(other).agrees):
            span, correction = (other and value.restate(other)) or (value.span, None)
            yield Occurrence(value.span, Kind.WRONG_VALUE, _is_denied(text, value.span), span, correction)


def _name_pattern(name: str, replacement: str) -> str:
    """A name of several capitalised words is often cut down to its first."""
    first, _, rest = name.partition(" ")
    if rest[:1].isupper() and first[:1].isupper() and len(first) > _SHORT_WORD and first not in replacement:
        return f"{re.escape(name)}|(?-i:{re.escape(first)}(?! [A-Z]))"
    return re.escape(name)


def _is_same(value: Value, wanted: Value) -> bool:
    relation = value.relation(wanted)
    if relation is Relation.INCOMPARABLE and isinstance(value, Quantity) and isinstance(wanted, Quantity):
        # "Six tablets" for "6 tablets a day": the rate is often left to other words.
        return not (value.per and wanted.per) and (value.base, value.dimension) == (wanted.base, wanted.dimension)
    return relation.agrees and isinstance(value, Moment) == isinstance(wanted, Moment)


def _is_denied(text: str, span: Span) -> bool:
    before = _CLAUSE_SO_FAR.search(text[max(0, span.start - _DENIAL_REACH) : span.start])
    return bool(before and every_pattern("learning", "denial").search(before[0]))
