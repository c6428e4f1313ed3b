"""Sentences and clauses of plain text, in Chinese and in languages that use spaces."""

import re
from collections.abc import Iterator

from verification.text.spans import Span

_STOP = re.compile(
    r"""[。！？]+["'」』)]*|[!?]+["')]*(?=\s|$|[一-鿿])|\.["')]*(?=\s|$)|(?<=[a-z]{3})\.(?=[A-Z][a-z]+ )"""
)
_NEVER_LAST = re.compile(
    r"(?:\b(?i:e\.g|i\.e|vs|approx|dr|mr|mrs|ms|prof|st|mt|jr|sr|sen|gov|rep|gen|lt|sgt|z\.\s?b|ca|bzw|ggf|inkl|sra)"
    r"|(?<![\w°/])[A-Z])$"
)
_BEFORE_NUMBER = re.compile(
    r"\b(?i:no|nr|art|abs|sec|s|ss|cl|fig|p|pp|para|v|ver|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)$"
)
_GERMAN_MONTH = re.compile(r"(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember)\b")
_CLAUSE_BREAK = re.compile(r"[，；;]|,(?!\d)|(?<!\d),|:(?=\s|[一-鿿])|\s[—–]\s|——")


def trimmed(text: str, span: Span) -> Span:
    piece = span.of(text)
    start = span.start + len(piece) - len(piece.lstrip())
    return Span(start, max(start, span.start + len(piece.rstrip())))


def _ends_sentence(text: str, stop: re.Match[str], line: Span) -> bool:
    if stop[0][0] != ".":
        return True
    before = text[max(line.start, stop.start() - 12) : stop.start()]
    after = text[stop.end() : min(line.end, stop.end() + 12)].lstrip()
    if _NEVER_LAST.search(before) or (after[:1].isdigit() and _BEFORE_NUMBER.search(before)):
        return False
    if re.search(r"\b(?:am|dem|zum|vom|ab|bis|der|den) \d\d?$", before) and _GERMAN_MONTH.match(after):
        return False
    # A short word, a stop, then a small letter: "5 p.m. on Friday", "Acme Inc. sells".
    return not (after[:1].islower() and re.search(r"(?:\.\w|\b(?i:inc|ltd|co|corp|etc|min|max|oz|lbs?|ft))$", before))


def _pieces(text: str, within: Span, cuts: Iterator[tuple[int, int]]) -> Iterator[Span]:
    start = within.start
    for end, following in (*cuts, (within.end, within.end)):
        piece = trimmed(text, Span(start, end))
        if any(character.isalnum() for character in piece.of(text)):
            yield piece
        start = following


def sentences(text: str, line: Span) -> Iterator[Span]:
    stops = (stop for stop in _STOP.finditer(text, *line) if _ends_sentence(text, stop, line))
    return _pieces(text, line, ((stop.end(), stop.end()) for stop in stops))


def clauses(text: str, sentence: Span) -> Iterator[Span]:
    return _pieces(text, sentence, (mark.span() for mark in _CLAUSE_BREAK.finditer(text, *sentence)))
