"""Article numbers as answers write them: one, a list or a range, each perhaps with its paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verification.text.spans import Span
from verification.values.numerals import chinese_numeral, parse_number

_HAN = "[〇零一二三四五六七八九十百千两]"
_N = rf"(?:\d{{1,5}}(?:\.\d{{1,3}})*|{_HAN}{{1,12}})"
_SUBDIVISION = rf"第? ?\(?{_N}(?:[、至]{_N})*\)? ?[款项]"
_CHINESE_START = re.compile(
    rf"第 ?{_N}(?: ?[、,，至到和及~—-] ?第?{_N}){{0,20}} ?条(?![件例款约路])"
    rf"|第 ?\d+(?:\.\d+)+ ?[节款]|(?<=[》>法典例]) ?{_N} ?条(?![件例款约])"
)
_CHINESE = re.compile(
    rf" ?(?P<whole>第? ?(?P<n>{_N})(?: ?(?P<unit>条|(?<=\.\d)[节款])(?:之(?P<sub>[一二三四五六七八九十]{{1,2}}|\d))?)?)"
    rf"(?(unit)(?:的?第? ?(?P<paragraph>{_N}) ?款)?(?P<more>(?:[、和及]?{_SUBDIVISION})*))"
)
_CHINESE_JOINT = re.compile(r" ?(?:(?P<range>[至到~—-])|[、,，]|以及|和|及|与) ?")
_LABEL = r"(?:\b(?i:articles?|arts?\.?|sections?|secs?\.|clauses?|rule|artikel|artículo)|§§?|(?<![\w.'])s\.)"
_ENGLISH_START = re.compile(rf"{_LABEL} ?\d|(?<=CFR )\d+\.\d|(?<=C\.F\.R\. )\d+\.\d")
_ENGLISH = re.compile(
    rf"(?P<whole>(?P<label>{_LABEL})? ?(?P<n>\d{{1,5}}(?:\.\d{{1,4}})*)(?P<letter>[a-zA-Z])?)(?![0-9A-Za-z%]|,\d{{3}})"
    r"(?:(?: ?\(|,? (?i:paragraph|para\.) )(?P<paragraph>\d\d?)\b\)?)?(?P<more>(?:\([0-9a-zA-Z]{1,4}\))*)"
)
_ENGLISH_JOINT = re.compile(r"(?P<range> ?[–-] ?| to | through )|,? (?:and|or|&) |, ")


@dataclass(frozen=True, slots=True)
class Locator:
    span: Span  # With its paragraph and item.
    article: Span  # Without them.
    number: Span
    key: str  # As in Section.key.
    paragraph: int | None = None
    paragraph_span: Span | None = None
    ends_range: bool = False

    def renumbered(self, text: str, key: str) -> str:
        """The words at `article`, naming another article in the same style."""
        number, _, inserted = key.partition("-")
        if not self.number.of(text).isascii() and number.isdigit():
            number = chinese_numeral(int(number))
        after = re.sub(r"之.*|^[a-zA-Z]$", "", text[self.number.end : self.article.end])
        suffix = f"之{chinese_numeral(int(inserted))}" if inserted else ""
        return text[self.article.start : self.number.start] + number + after + suffix


def find_locators(text: str) -> list[tuple[Locator, ...]]:
    """Each list or range as one group, in order."""
    starts = [(found.start(), False) for found in _CHINESE_START.finditer(text)]
    starts += [(found.start(), True) for found in _ENGLISH_START.finditer(text)]
    groups: list[tuple[Locator, ...]] = []
    for start, english in sorted(starts):
        is_new = not groups or start >= groups[-1][-1].span.end
        if is_new and (group := tuple(_english(text, start) if english else _chinese(text, start))):
            groups.append(group)
    return groups


def _chain(
    text: str, start: int, item: re.Pattern[str], joint: re.Pattern[str]
) -> Iterator[tuple[re.Match[str], bool]]:
    ends_range = False
    while found := item.match(text, start):
        yield found, ends_range
        if not (between := joint.match(text, found.end())):
            return
        start, ends_range = between.end(), bool(between["range"])


def _chinese(text: str, start: int) -> Iterator[Locator]:
    waiting: list[Locator] = []  # In 第10、11条 only the last number has its 条.
    for found, ends_range in _chain(text, start, _CHINESE, _CHINESE_JOINT):
        paused = text[found.start() - 1] in ",，" and "第" not in found["whole"] and not waiting
        if paused and found.start() > start:
            return
        waiting.append(_locator(found, ends_range, f"-{_number(found['sub'])}" if found["sub"] else ""))
        if found["unit"]:
            yield from waiting
            waiting = []


def _english(text: str, start: int) -> Iterator[Locator]:
    plural = False
    for found, ends_range in _chain(text, start, _ENGLISH, _ENGLISH_JOINT):
        if found["label"]:
            plural = found["label"].lower().rstrip(".").endswith(("es", "ts", "ns", "§§"))
        elif found.start() > start and not plural:  # "Under Article 33, 72 hours…"
            return
        yield _locator(found, ends_range, (found["letter"] or "").lower())


def _number(written: str) -> str:
    return written if "." in written else str(parse_number(written) or 0)


def _locator(found: re.Match[str], ends_range: bool, suffix: str) -> Locator:
    single = found["paragraph"] and "." not in found["paragraph"] and "款" not in (found["more"] or "")
    return Locator(
        span=Span(found.start("whole"), found.end()),
        article=Span(*found.span("whole")),
        number=Span(*found.span("n")),
        key=_number(found["n"]) + suffix,
        paragraph=int(_number(found["paragraph"])) if single else None,
        paragraph_span=Span(*found.span("paragraph")) if single else None,
        ends_range=ends_range,
    )
