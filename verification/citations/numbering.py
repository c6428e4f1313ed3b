"""Whether a citation's number is right: the article exists, and the words are not another's."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from verification.citations.books import Article
from verification.citations.cited import Cited
from verification.citations.reports import Reporter, evidence
from verification.citations.wording import NEARLY, Wording, lay_against
from verification.findings import Evidence, Finding, Kind
from verification.references.locators import Locator
from verification.references.quotations import Attribution, Manner
from verification.references.skeleton import symbols_of
from verification.safety import as_written
from verification.text.spans import Span
from verification.values import Edit
from verification.values.numerals import chinese_numeral

_CANDIDATES = 4
_SHORTEST_PROOF = 12  # Symbols. Fewer may stand in two articles by chance.
_CLOSER = 0.05
_PARAPHRASED, _CLEAR_LEAD, _CLEAR_RATIO = 0.3, 0.22, 1.35


@dataclass(frozen=True, slots=True)
class Numbering:
    report: Reporter
    cited: Cited

    @property
    def text(self) -> str:
        return self.report.inquiry.response.normal

    def missing(self) -> Iterator[Finding]:
        work, book, report = self.cited.work, self.cited.book, self.report
        for locator in self.cited.missing:
            fields = {"source": report.source(work.title), "cited": report.quote(locator.article)}
            if work.whole and book.last and book.has_series(locator.key):
                message = report.say("no_such_article", last=book.last.section.label, **fields)
                sure = self.cited.citation.named and not book.last.section.ocr
                yield report.error(
                    locator.article, Kind.NO_SUCH_ARTICLE, message, evidence(work, book.last), proven=sure
                )
            else:
                yield report.doubt(locator.article, report.say("article_not_held", **fields))

    def superseded(self, said: Attribution | None, own: Wording | None) -> Finding | None:
        report, citation = self.report, self.cited.citation
        for other in self.cited.in_other_versions():
            if not other.articles or other.missing:
                continue
            theirs = lay_against(self.text, said.span, other.articles) if said else None
            if _is_closer(theirs, own, said) if theirs else self.cited.missing:
                article = theirs.main.article if theirs else other.articles[0]
                message = report.say(
                    "superseded",
                    other=report.place(other.work, article, versioned=True),
                    source=report.source(self.cited.work.title, self.cited.work.version),
                    day=report.inquiry.tools.as_of,
                )
                shown = [evidence(other.work, article, theirs.source if theirs else None), *self._cited_evidence()]
                return report.error(citation.span, Kind.SUPERSEDED, message, *shown, proven=citation.named)
        return None

    def misnumbered(self, said: Attribution, own: Wording | None) -> Finding | None:
        shares = self.cited.book.shares(symbols_of(said.span.of(self.text)))
        others = list(islice((a for a in shares if a.section.key and a not in self.cited.articles), _CANDIDATES))
        if not others or shares[others[0]] < _PARAPHRASED:
            return None
        near = [other for other in others if shares[other] >= 0.8 * shares[others[0]]]
        laid = sorted((lay_against(self.text, said.span, [other]) for other in near), key=_fit, reverse=True)
        if _is_closer(laid[0], own, said) and (laid[0].exact or not own or own.share < NEARLY):
            rivals = [wording.main.article for wording in laid if _fit(wording) == _fit(laid[0])]
            return self._renumber(laid[0], rivals, proven=True)
        mine = max((shares.get(article, 0) for article in self.cited.articles), default=0)
        best = next(wording for wording in laid if wording.main.article is others[0])
        is_clear = shares[others[0]] >= max(mine + _CLEAR_LEAD, mine * _CLEAR_RATIO) and best.size >= _SHORTEST_PROOF
        if is_clear and best.share > (own.share if own else 0) and not self._is_cited(others[0], said):
            return self._renumber(best, others[:1], proven=False) if best.share >= _least_share(said) else None
        return None

    def _is_cited(self, article: Article, said: Attribution) -> bool:
        """Words drawn from several articles may follow the number of any."""
        locators = (locator for citation in self.report.inquiry.citations for locator in citation.locators)
        return said.manner is Manner.APPLIED and any(locator.key == article.section.key for locator in locators)

    def _renumber(self, wording: Wording, rivals: list[Article], *, proven: bool) -> Finding:
        report, citation, article = self.report, self.cited.citation, wording.main.article
        first, span = citation.locators[0], Span(citation.locators[0].span.start, citation.locators[-1].span.end)
        message = report.say(
            "misnumbered" if proven else "resembles",
            place=report.place(self.cited.work, article),
            cited=report.quote(span),
        )
        shown = [evidence(self.cited.work, article, wording.source, wording.share), *self._cited_evidence()]
        numbers = [as_written(report.inquiry, Edit(span, first.renumbered(self.text, a.section.key))) for a in rivals]
        single = len(rivals) == len(citation.locators) == 1
        repeated = sum(loc.key == first.key for other in report.inquiry.citations for loc in other.locators) > 1
        sure = proven and citation.named and wording.size >= _SHORTEST_PROOF and not article.section.ocr
        return report.error(
            span,
            Kind.MISNUMBERED,
            message,
            *shown,
            proven=sure,
            correction=numbers[0] if single else None,
            alternatives=tuple(numbers) if len(rivals) > 1 else (),
            safe=sure and single and wording.exact and not repeated,
        )

    def _cited_evidence(self) -> list[Evidence]:
        return [evidence(self.cited.work, article, score=0) for article in self.cited.articles[:1]]

    def paragraph(self, own: Wording | None) -> Finding | None:
        """Paragraphs are only inferred from print, so a PDF's prove nothing."""
        locator, *others = self.cited.citation.locators
        if others or not locator.paragraph or not locator.paragraph_span or len(self.cited.articles) != 1:
            return None
        article, report = self.cited.articles[0], self.report
        starts, place = article.paragraphs, report.place(self.cited.work, article)
        used = own.source if own and own.share >= NEARLY and own.size >= _SHORTEST_PROOF else None
        proven = self.cited.citation.named and not article.section.pages
        shown = evidence(self.cited.work, article, used)
        if starts and used:
            first, last = bisect_right(starts, used.start), bisect_right(starts, used.end - 1)
            if first and not first <= locator.paragraph <= last and not _also_in(article, locator.paragraph, used):
                right = _with_paragraph(self.text, locator, first)
                message = report.say(
                    "misnumbered",
                    place=f"{report.source(self.cited.work.title)} {right}",
                    cited=report.quote(locator.span),
                )
                return report.error(locator.span, Kind.MISNUMBERED, message, shown, proven=proven, correction=right)
        if starts and locator.paragraph > len(starts):
            message = report.say("no_such_paragraph", place=place, paragraph=locator.paragraph, count=len(starts))
            return report.error(locator.span, Kind.NO_SUCH_ARTICLE, message, shown, proven=proven)
        return None


def _also_in(article: Article, paragraph: int, used: Span) -> bool:
    normal, starts = article.text.normal, [*article.paragraphs, len(article.text.normal)]
    return paragraph < len(starts) and used.of(normal) in normal[starts[paragraph - 1] : starts[paragraph]]


def _with_paragraph(text: str, locator: Locator, number: int) -> str:
    assert locator.paragraph_span
    start, end = locator.paragraph_span
    written = str(number) if text[start].isascii() else chinese_numeral(number)
    return text[locator.span.start : start] + written + text[end : locator.span.end]


def _fit(wording: Wording) -> tuple[bool, float]:
    return wording.exact, wording.share


def _least_share(said: Attribution) -> float:
    return 0.75 if said.manner is Manner.QUOTED else 0.42


def _is_closer(other: Wording, own: Wording | None, said: Attribution | None) -> bool:
    """Whether the words are nearly the other's, and plainly less the cited article's."""
    if other.share < NEARLY or (said and said.manner is not Manner.QUOTED and other.size < _SHORTEST_PROOF):
        return False
    if own is None:
        return True
    is_quoted = said is not None and said.manner is Manner.QUOTED
    return other.share >= own.share + _CLOSER or (other.exact and (is_quoted or own.share < 1))
