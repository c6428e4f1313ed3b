"""Places, institutions and loose times that no dictionary knows, each with the chance that it is rigid."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

import rjieba

from verification.anchoring.anchors import Anchor
from verification.models.rigidity import chance_rigid
from verification.text.gazetteer import head_kinds, heads, known_places, place_names
from verification.text.languages import every_pattern, every_word
from verification.text.spans import Span, touched, without_overlaps

LOOSE_TIME = "loose_time"
_REACH = 80
_CAPITALISED = r"[A-Z][\w&'-]*(?:(?<=St)\.)?"
_BEFORE = re.compile(rf"(?:{_CAPITALISED} (?:(?:and|&) )?){{1,6}}$")
_AFTER = re.compile(rf"(?: (?:of|for)(?: the)?(?: {_CAPITALISED}){{1,4}}){{1,2}}")
_HAN_BEFORE = re.compile(r"[一-鿿]{1,20}$")
_NAME_PARTS = ("n", "j", "b", "m", "vn")  # Jieba's tags: nouns, abbreviations, 附属, 第一, 管理.


def with_names(text: str, anchors: Sequence[Anchor]) -> list[Anchor]:
    """In text order. What a pattern or the dictionary has read is left to it."""
    taken = [anchor.span for anchor in anchors]
    found = (name for name in _candidates(text) if not touched(taken, name.span))
    names = without_overlaps(sorted(found, key=lambda name: name.span.start - name.span.end))
    return sorted([*anchors, *names], key=lambda anchor: anchor.span)


def is_name(anchor: Anchor) -> bool:
    return not (anchor.value or anchor.term)


def _candidates(text: str) -> Iterator[Anchor]:
    for place in place_names().finditer(text):
        kind, name = known_places()[place[0]]
        yield Anchor(Span(*place.span()), kind, name, 1.0)
    for head in heads().finditer(text):
        span = _spelled_name(text, Span(*head.span())) if head[0].isascii() else _han_name(text, Span(*head.span()))
        if span != head.span():
            yield Anchor(span, head_kinds()[head[0]], span.of(text), chance_rigid(span.of(text)))
    for time in every_pattern("names", "loose.times").finditer(text):
        yield Anchor(Span(*time.span()), LOOSE_TIME, time[0], chance_rigid(time[0]))


@cache
def _openers() -> re.Pattern[str]:
    return re.compile(f"(?:(?:{'|'.join(every_word('names', 'loose.openers'))}) )*")


def _spelled_name(text: str, head: Span) -> Span:
    before, after = _BEFORE.search(text, max(0, head.start - _REACH), head.start), _AFTER.match(text, head.end)
    opening = before and _openers().match(text, before.start())
    return Span(opening.end() if opening else head.start, after.end() if after else head.end)


def _han_name(text: str, head: Span) -> Span:
    """Back from the head to the first word that cannot be part of a name."""
    before = _HAN_BEFORE.search(text, max(0, head.start - _REACH), head.end)
    tagged = reversed(rjieba.tag(before[0])) if before else ()
    length = sum(len(word) for word, _ in takewhile(lambda pair: pair[1].startswith(_NAME_PARTS), tagged))
    return Span(min(head.start, head.end - length), head.end)
