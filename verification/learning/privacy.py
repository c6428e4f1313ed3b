"""What must never become knowledge, because it is one person's business."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from verification.learning.lessons import Reviewed
from verification.recall.naming import names_in
from verification.text.languages import every_pattern
from verification.text.normalise import fold, normalise
from verification.values import read_values

_CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w-]{1,64}\.[a-z.]{2,20}|(?<![\d.])\d[\d -]{7,}\d(?![\d.])|\b[A-Z]{1,4}-?\d{6,}", re.ASCII
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_IDENTIFYING_KEY = re.compile(r"id$|name$|mail|phone|mobile|address|account|card|number$|姓名|电话|地址", re.IGNORECASE)
_OF_THE_GOODS = re.compile("product|item|sku|plan|model|shop|store|brand|drug|service|app|bot", re.IGNORECASE)
_SHORTEST_DETAIL = 2


def is_personal(words: str, reviewed: Reviewed, *, corrected: tuple[str, ...] = ()) -> bool:
    """Whether these words are about the one user. A `corrected` value, such as a hotline, may look like a detail."""
    if every_pattern("learning", "personal.comment").search(fold(reviewed.comment)) or has_a_personal_basis(words):
        return True
    if every_pattern("learning", "personal.answer").search(words) or holds_details(words, reviewed, corrected):
        return True
    query = normalise(reviewed.answer.query).normal
    own_thing = every_pattern("learning", "personal.query").search(query)
    if own_thing and _speaks_of(own_thing[0], words):
        return True
    return bool(own_thing or holds_details(query, reviewed)) and not names_in(words)


def has_a_personal_basis(sentence: str) -> bool:
    """As in "according to your prescription", which holds for the clauses after it too."""
    return bool(every_pattern("learning", "personal.basis").search(sentence))


def _speaks_of(own_thing: str, text: str) -> bool:
    """Asked about "my next payment", it gives a day or an hour for that payment."""
    noun = own_thing.split()[-1] if own_thing.isascii() else own_thing[-2:]
    dated = any(value.kind in ("date", "time", "weekday") for value in read_values(text))
    return dated and bool(re.search(f"{re.escape(noun)}(?![a-z])", text, re.IGNORECASE))


def holds_details(words: str, reviewed: Reviewed, allowed: tuple[str, ...] = ()) -> bool:
    """A name, number or address that identifies somebody."""
    if every_pattern("learning", "personal.details").search(words):
        return True
    own = fold(reviewed.answer.query)
    for match in _CONTACT.finditer(_ISO_DATE.sub("", words)):
        if match[0] in own or not any(match[0] in value or value in match[0] for value in allowed):
            return True
    known = _details([reviewed.answer.metadata, *reviewed.answer.context])
    return any(
        re.search(rf"(?<![0-9A-Za-z]){re.escape(detail)}(?![0-9A-Za-z])", words) for detail in known if detail in words
    )


def _details(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from () if _OF_THE_GOODS.match(name) else _details(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _details(inner, key)
    elif value is not None and _IDENTIFYING_KEY.search(key):
        text = fold(str(value))
        if len(text) >= (5 if text.isdigit() else _SHORTEST_DETAIL):
            yield text
