"""An answer's citations: each source, with the articles that go with it and the words that it is said to hold."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verification.knowledge.catalogue import title_key
from verification.references.locators import Locator, find_locators
from verification.references.quotations import Attribution, Manner, attribution, quotation_before
from verification.references.sources import Source
from verification.references.vocabulary import word_before, words
from verification.text.normalise import Text
from verification.text.spans import Span

_DIVISION = r"第[\d一二三四五六七八九十]+[编章节]|[一-鿿]{1,5}编|总则|分则|附则"
_TITLE_THEN_NUMBER = re.compile(
    rf"(?:[ ,，:·(*_的中之里]|'s|{_DIVISION}|(?<=[编章节]) ?[一-鿿]{{2,10}}(?=[ 第中])|规定的?|明确){{0,8}}"
    r"|[:*_ ]*\n[\s>*_-]*"
)
_NUMBER_THEN_TITLE = re.compile(
    r"(?: \([^()]{1,60}\))?,? (?:(?:of|in|under|der|del) )?(?:the )?(?:PRC |Chinese |China's |EU's |EU )?[*_]?", re.I
)
_PAUSE = re.compile(r"(?:^|[\n，。；;:,.、()\"*-] ?)$")
_FARTHEST_CARRY = 1_500


@dataclass(frozen=True, slots=True)
class Citation:
    source: Source
    locators: tuple[Locator, ...]
    span: Span
    sentence: Span
    named: bool = True  # The source stands beside the number, or a word such as 该法 points to it.
    words: Attribution | None = None
    alone: bool = True  # No other source is cited for the same words.

    @property
    def is_exact(self) -> bool:
        """It gives a number or a quotation, rather than only a title."""
        return bool(self.locators or (self.words and self.words.manner is Manner.QUOTED))


def read_citations(
    text: Text, sources: Sequence[Source], sentences: Sequence[Span], in_query: Sequence[Source]
) -> list[Citation]:
    """If the query names one work, a bare article number may refer to that."""
    asked = replace(in_query[0], span=Span(0, 0)) if len(in_query) == 1 and in_query[0].versions else None
    if not sources and not asked:
        return []
    found = sorted(_candidates(text.normal, sources, sentences, asked), key=lambda citation: citation.span)
    candidates = _unquoted(found, text.normal)
    citations: list[Citation] = []
    quoted_until = 0
    for index, citation in enumerate(candidates):
        if citation.span.start < quoted_until:  # A quoted law's own cross-reference.
            continue
        floor = max(quoted_until, citations[-1].span.end if citations else 0)
        following = (c.span.start for c in candidates[index + 1 : index + 20] if _is_cited(c, text.normal))
        said = attribution(text, citation.span, citation.sentence, Span(floor, next(following, len(text.normal))))
        if said and said.manner is Manner.QUOTED:
            quoted_until = said.span.end
        elif said and citations and citation.span.start - citations[-1].span.end < 6:
            said = replace(said, manner=Manner.APPLIED)  # Words after several sources may be from any.
        beside = (c for c in candidates[max(0, index - 1) : index + 2] if c is not citation)
        alone = not any(c.sentence.overlaps(citation.sentence) for c in beside)
        citations.append(replace(citation, words=said, alone=alone))
    return citations


def _unquoted(candidates: Sequence[Citation], text: str) -> list[Citation]:
    """Without those inside a quotation whose source follows it: they are that source's own cross-references."""
    quotations = [quoted for c in candidates if c.locators and (quoted := quotation_before(text, c.span.start))]
    return [citation for citation in candidates if not any(quoted.covers(citation.span) for quoted in quotations)]


def _is_cited(citation: Citation, text: str) -> bool:
    return bool(citation.locators) or is_relied_on(citation, text)


def is_relied_on(citation: Citation, text: str) -> bool:
    """Whether the source is given as an authority, rather than only mentioned."""
    after = text[citation.span.end : citation.span.end + 24]
    says = words("saying").match(re.sub(rf"^(?: |{words('linking').pattern})*", "", after))
    return bool(citation.locators or says or word_before(text, citation.span.start, "citing"))


def _candidates(
    text: str, sources: Sequence[Source], sentences: Sequence[Span], asked: Source | None
) -> Iterator[Citation]:
    starts = [source.span.start for source in sources]
    used, works = set(), len({title_key(source.name) for source in sources})
    for group in find_locators(text):
        span = Span(group[0].span.start, group[-1].span.end)
        place = bisect_right(starts, span.start)
        before, after = sources[place - 1] if place else None, sources[place] if place < len(sources) else None
        if before and before.span.end > span.start:
            continue
        if after and "条" not in span.of(text) and _NUMBER_THEN_TITLE.fullmatch(text, span.end, after.span.start):
            source = after
        elif before and _TITLE_THEN_NUMBER.fullmatch(text, before.span.end, span.start):
            source = before
        else:
            alone = bool(before) and works == 1 and bool(re.compile(r'的?规定|[:，,]? ?"').match(text, span.end))
            yield from _carried(text, group, span, before or asked, sentences, alone)
            continue
        used.add(source.span)
        whole = Span(min(span.start, source.span.start), max(span.end, source.span.end))
        yield Citation(source, group, whole, _sentence(text, whole, sentences))
    yield from (Citation(s, (), s.span, _sentence(text, s.span, sentences)) for s in sources if s.span not in used)


def _carried(
    text: str, group: tuple[Locator, ...], span: Span, source: Source | None, sentences: Sequence[Span], alone: bool
) -> Iterator[Citation]:
    """`alone` says that the answer names no other work, and that the number is given as an authority."""
    owner = re.compile(r" (?:of|in) ").match(text, span.end)
    if not source or span.start - source.span.end > _FARTHEST_CARRY or word_before(text, span.start, "own_work"):
        return
    if pronoun := words("same_work").match(text, owner.end()) if owner else word_before(text, span.start, "same_work"):
        span = Span(min(span.start, pronoun.start()), max(span.end, pronoun.end()))
    elif owner or not (
        _PAUSE.search(text, max(0, span.start - 2), span.start) or word_before(text, span.start, "carrying")
    ):
        return
    yield Citation(source, group, span, _sentence(text, span, sentences), named=bool(pronoun) or alone)


def _sentence(text: str, span: Span, sentences: Sequence[Span]) -> Span:
    """The sentences that the span touches; a heading is none, and stands for itself."""
    first = bisect_right(sentences, span.start, key=lambda sentence: sentence.end)
    touched = sentences[first : bisect_left(sentences, span.end, key=lambda sentence: sentence.start)]
    return Span(min(span.start, touched[0].start), max(span.end, touched[-1].end)) if touched else span
