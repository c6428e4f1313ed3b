"""The request's context, text and JSON alike, as short lines that each say one thing."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from verification.text.normalise import normalise
from verification.text.segments import Form, Segment, segments
from verification.text.sentences import clauses
from verification.text.spans import Span

_LONGEST_LINE = 400
_LONGEST_TITLE = 60
_TITLE = re.compile(r"【[^】\n]+】|《[^》\n]+》|[^\n:。.]+(?=:\s|:[一-鿿]|\n)")
_ITEM_NUMBER = re.compile(r"^[0-9]{1,2}[.)、] *\Z", re.MULTILINE)
_JSON_START = re.compile(r'\{\s*"|\[\s*\{')


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence, a table row with its headers, or a JSON field with its path."""

    text: str  # Normalised.
    quote: str  # As a reviewer should see it.
    lead: str = ""  # What it stands under: a heading, a list's introduction, or what names its JSON record.
    fields: tuple[tuple[str, str], ...] = ()  # Header and cell, or key and value.
    parent: str = ""  # The keys above a JSON field, with which `text` starts.


@dataclass(frozen=True, slots=True)
class Passage:
    number: int  # From 1, in the order sent.
    title: str
    lines: tuple[Line, ...]


def read_context(context: Sequence[Any]) -> list[Passage]:
    passages = (_passage(number, item) for number, item in enumerate(context, 1))
    return [passage for passage in passages if passage.lines]


def _passage(number: int, item: Any) -> Passage:
    if not isinstance(item, str):
        return Passage(number, "", tuple(_json_lines(item)))
    title = _TITLE.match(normalise(item[: _LONGEST_TITLE + 2]).normal.lstrip())
    return Passage(number, title[0].strip("【】") if title else "", tuple(_mixed_lines(item)))


def _mixed_lines(text: str) -> Iterator[Line]:
    """Tools often return JSON inside a string, after a few words."""
    if opening := _JSON_START.search(text):
        try:
            value, end = json.JSONDecoder(parse_float=str).raw_decode(text, opening.start())
            lines = list(_json_lines(value))
        except ValueError, RecursionError:
            pass
        else:
            return iter([*_text_lines(text[: opening.start()]), *lines, *_text_lines(text[end:])])
    return _text_lines(text)


def _text_lines(written: str, lead: str = "") -> Iterator[Line]:
    text = normalise(written)
    for segment in segments(text.normal):
        if segment.form is Form.ROW:
            fields = tuple((cell.header, cell.span.of(text.normal)) for cell in segment.cells)
            row = "; ".join(f"{header}: {cell}" for header, cell in fields)
            yield Line(row, row, segment.lead or lead, fields)
        else:
            for span in _short_spans(text.normal, _with_its_number(text.normal, segment)):
                yield Line(span.of(text.normal), text.quote(span), segment.lead or lead)


def _with_its_number(text: str, segment: Segment) -> Segment:
    """An answer may cite an item by its number."""
    start, end = segment.span
    number = _ITEM_NUMBER.search(text, max(0, start - 5), start) if segment.form is Form.ITEM else None
    return replace(segment, span=Span(number.start(), end)) if number else segment


def _short_spans(text: str, segment: Segment) -> Iterator[Span]:
    """Scraped pages run on for thousands of characters with no full stop."""
    start, end = segment.span
    if end - start > _LONGEST_LINE:
        for clause in clauses(text, segment.span):
            if clause.end - start > _LONGEST_LINE // 2 and clause.start > start:
                yield from _chunks(start, clause.start)
                start = clause.start
    yield from _chunks(start, end)


def _chunks(start: int, end: int) -> Iterator[Span]:
    return (Span(i, min(i + _LONGEST_LINE, end)) for i in range(start, end, _LONGEST_LINE))


def _key_words(key: str) -> str:
    return normalise(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", key)).normal


def _scalar(value: Any) -> str:
    if value is None:
        return "unknown"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _is_flat(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _record_name(value: Any) -> str:
    """A record is known by its first short string: an order's number, a product's name."""
    fields = value.values() if isinstance(value, dict) else ()
    return next((normalise(v).normal for v in fields if isinstance(v, str) and 0 < len(v) <= _LONGEST_TITLE), "")


def _json_lines(value: Any, keys: tuple[str, ...] = (), record: str = "") -> Iterator[Line]:
    if isinstance(value, dict):
        record = record or _record_name(value)
        for key, inner in value.items():
            yield from _json_lines(inner, (*keys, _key_words(str(key))), record)
    elif isinstance(value, list) and not all(map(_is_flat, value)):
        for inner in value:
            yield from _json_lines(inner, keys, _record_name(inner) or record)
    else:
        written = (", ".join(map(_scalar, value)) or "none") if isinstance(value, list) else _scalar(value)
        path = " ".join(keys)
        if len(written) > _LONGEST_LINE // 2 or not path:
            yield from _text_lines(written, path)
        else:
            normal = normalise(written).normal
            lead = "" if record == normal else record
            yield Line(f"{path}: {normal}", f"{path}: {written}", lead, ((path, normal),), " ".join(keys[:-1]))
