"""One citation against the library, in order: its number, its version, then its words."""

from collections.abc import Iterator
from itertools import islice, takewhile

from verification.citations.books import Article
from verification.citations.cited import Cited
from verification.citations.content import Content
from verification.citations.gist import Gist
from verification.citations.meaning import bears_out, closeness, denies
from verification.citations.numbering import Numbering
from verification.citations.provisos import share_in
from verification.citations.reports import Reporter, evidence
from verification.citations.retrieval import in_library, in_work
from verification.citations.wording import NEARLY, Wording, lay_against
from verification.findings import Finding, Kind, Outcome, Support, Verdict
from verification.references.quotations import Attribution, Manner
from verification.references.skeleton import grams_of, symbols_of
from verification.references.vocabulary import words
from verification.text.keys import is_chinese
from verification.text.spans import Span

_MOSTLY_HELD, _PARAPHRASED, _UNRELATED = 0.6, 0.55, 0.25
_SHORTEST_RECITAL = 15  # Symbols.
_BARE_REFERENCE = 8  # A sentence with no more than this beside its citation claims only that the article exists.
_MOST_ARTICLES = 60
_OTHER_TOPIC, _OTHER_TOPIC_IN_TRANSLATION = 0.5, 0.45  # Cosines.


def judge(report: Reporter, cited: Cited) -> Iterator[Outcome]:
    text, said = report.inquiry.response.normal, cited.citation.words
    numbering = Numbering(report, cited)
    articles = cited.articles[:_MOST_ARTICLES]
    if not cited.citation.locators and said:
        articles = in_work(said.span.of(text), cited.book)
    own = lay_against(text, said.span, articles) if said and articles else None
    if cited.citation.locators and (cited.missing or not (own and own.exact)):
        wrong = numbering.superseded(said, own) or (numbering.misnumbered(said, own) if said else None)
        if wrong or cited.missing:
            yield from [wrong] if wrong else numbering.missing()
            return
    if cited.citation.locators and (wrong := numbering.paragraph(own)):
        yield wrong
    elif said and own:
        yield from _words(report, cited, said, own, articles)
    elif said and cited.book.articles and is_chinese(said.span.of(text)) == is_chinese(cited.work.title):
        yield _not_held(report, cited, said, cited.book.articles[0])
    elif articles and _is_bare(text, cited):
        yield Support(report.check, cited.citation.span, (evidence(cited.work, articles[0]),))


def _is_bare(text: str, cited: Cited) -> bool:
    sentence, span = cited.citation.sentence, cited.citation.span
    return len(symbols_of(text[sentence.start : span.start] + text[span.end : sentence.end])) <= _BARE_REFERENCE


def _words(
    report: Reporter, cited: Cited, said: Attribution, own: Wording, articles: list[Article]
) -> Iterator[Outcome]:
    inquiry, citation, article = report.inquiry, cited.citation, own.main.article
    content = Content(report, cited.work, citation.named)
    statement = said.span.of(inquiry.response.normal)
    translated = is_chinese(statement) != is_chinese(article.section.text or article.section.heading)
    if said.manner is Manner.QUOTED and not translated:
        errors = content.of_quotation(own)
        if errors and own.share < _MOSTLY_HELD and any(error.kind is Kind.MISQUOTED for error in errors):
            errors = [_not_held(report, cited, said, article)]
    else:
        errors = content.of_paraphrase(own) or _in_gist(report, cited, said, own, articles)
    whole = Span(min(citation.span.start, said.span.start), max(citation.span.end, said.span.end))
    if errors:
        yield from errors
    elif not translated and (said.manner is Manner.QUOTED or _is_paraphrase(report, own, articles)):
        yield from content.borne_out(whole, own)
        yield from _recital(content, said, articles) if own.share >= NEARLY else ()
    elif own.share < _UNRELATED and (wrong := _unrelated(report, cited, said, own, translated=translated)):
        yield wrong
    elif (translated or own.share >= _UNRELATED) and bears_out(inquiry, statement, articles):
        yield Support(report.check, whole, (evidence(cited.work, article, own.source, own.share),), False, 0.15)


def _in_gist(report: Reporter, cited: Cited, said: Attribution, own: Wording, articles: list[Article]) -> list[Finding]:
    if own.exact or not cited.citation.alone:
        return []
    gist = Gist(report, said.span, cited.work, articles, attributed=said.manner is not Manner.APPLIED)
    return [finding] if (finding := gist.conflict()) else []


def _unrelated(report: Reporter, cited: Cited, said: Attribution, own: Wording, *, translated: bool) -> Finding | None:
    """Words with next to nothing of the article's. Advice to the user may be such, and follow from it all the same."""
    inquiry, article = report.inquiry, own.main.article
    statement, applied = said.span.of(inquiry.response.normal), said.manner is Manner.APPLIED
    if own.size < (6 if translated else _SHORTEST_RECITAL) or (applied and not cited.citation.alone):
        return None
    if elsewhere := _in_other_work(report, cited, said, article):
        return elsewhere
    if applied and (words("applying").search(statement) or len(cited.articles) != 1):
        return None
    articles = cited.articles[:_MOST_ARTICLES] or [article]
    is_far = closeness(inquiry, statement, articles) < (_OTHER_TOPIC_IN_TRANSLATION if translated else _OTHER_TOPIC)
    if is_far or (not applied and not translated and denies(inquiry, statement, articles)):
        return Content(report, cited.work).not_held(said.span, article, proven=False)
    return None


def _is_paraphrase(report: Reporter, own: Wording, articles: list[Article]) -> bool:
    """Most of its words are the article's, and so is every figure that is not the user's."""
    inquiry, span = report.inquiry, Span(own.pieces[0].span.start, own.pieces[-1].span.end)
    known = [*(value for article in articles for value in article.values), *inquiry.query_values]
    stated = (v for v in report.values_in(span) if v.confidence >= inquiry.tools.anchor_confidence)
    if own.exact:
        return True
    if not all(any(value.relation(other).agrees for other in known) for value in stated if value.kind != "locator"):
        return False
    held = grams_of("".join(article.skeleton.symbols for article in articles))
    return own.share >= NEARLY or (
        own.share >= _PARAPHRASED and share_in(span.of(inquiry.response.normal), held) >= 0.5
    )


def _recital(content: Content, said: Attribution, articles: list[Article]) -> Iterator[Outcome]:
    """With no quotation marks to end it, a recital goes on for as long as the words are the article's."""
    following = lay_against(content.text, said.rest, articles).pieces if said.rest else ()
    if pieces := tuple(takewhile(lambda piece: piece.share >= _MOSTLY_HELD, following)):
        more = Wording(pieces)
        span = Span(pieces[0].span.start, pieces[-1].span.end)
        yield from content.of_paraphrase(more) or (content.borne_out(span, more) if more.share >= NEARLY else ())


def _not_held(report: Reporter, cited: Cited, said: Attribution, article: Article) -> Finding:
    content = Content(report, cited.work, cited.citation.named)
    return _in_other_work(report, cited, said, article) or content.not_held(said.span, article)


def _in_other_work(report: Reporter, cited: Cited, said: Attribution, article: Article) -> Finding | None:
    text = report.inquiry.response.normal
    for work, other in islice(in_library(said.span.of(text), report.inquiry), 1):
        theirs = lay_against(text, said.span, [other])
        if theirs.share >= NEARLY and work.title != cited.work.title:
            message = report.say("other_work", place=report.place(cited.work, article), other=report.place(work, other))
            shown = (evidence(work, other, theirs.source, theirs.share), evidence(cited.work, article, score=0))
            proven = cited.citation.named and said.manner is not Manner.APPLIED
            return report.error(
                cited.citation.span, Kind.MISQUOTED, message, *shown, verdict=Verdict.UNSUPPORTED, proven=proven
            )
    return None
