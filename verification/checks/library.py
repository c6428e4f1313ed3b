from collections.abc import Iterator

from verification.checks.base import Check
from verification.checks.consulting import Consultation
from verification.citations.content import Content
from verification.citations.gist import Gist
from verification.citations.reports import Reporter
from verification.citations.retrieval import in_library, relevant
from verification.citations.scopes import Scope, scopes
from verification.citations.trust import weighed
from verification.citations.wording import NEARLY, lay_against
from verification.findings import Finding, Outcome
from verification.inquiry import Inquiry
from verification.knowledge.library import Work
from verification.references.skeleton import symbols_of
from verification.text.spans import Span, touching

_SHORTEST_TO_SEARCH, _SHORTEST_TO_FLAG = 12, 16  # Symbols. Fewer turn up in some document by chance.
_MOST_ESTIMATES = 6  # Each takes a model pass. Later claims stay unverified.
_SHORTEST_TO_MATCH = 4
_NEW_WORDS = 0.2
_CONSULTED = 3  # Sections.


class LibraryCheck(Check):
    """Claims with no article number: against the work that they name or are about, else against the whole library."""

    id = "library"

    def applies(self, inquiry: Inquiry) -> bool:
        return bool(inquiry.knowledge.catalogue)

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        report, estimates = Reporter(self.id, inquiry), iter(range(_MOST_ESTIMATES))
        settled = touching([claim.span for claim in inquiry.claims], (outcome.span for outcome in inquiry.outcomes))
        for claim, scope in scopes(inquiry):
            inquiry.tools.check_deadline()
            if claim.span in settled or claim.text.endswith(("?", "？", ":")):
                continue
            if scope.work:
                yield from (weighed(outcome, report) for outcome in _in_work(report, scope, scope.work, estimates))
            elif not inquiry.answer.context:
                yield from _anywhere(report, scope.span)


def _in_work(report: Reporter, scope: Scope, work: Work, estimates: Iterator[int]) -> Iterator[Outcome]:
    inquiry, text = report.inquiry, report.inquiry.response.normal
    if not (articles := relevant(scope.span.of(text), work, inquiry)):
        return
    # Of a whole law, the few articles that were found cannot show that it lacks a rule.
    is_law = work.whole and not inquiry.knowledge.catalogue.has_subject(work)
    attributed = bool(scope.manner) and not is_law
    consultation = Consultation(report, scope, work, articles[:_CONSULTED])
    gist = Gist(report, scope.span, work, articles, attributed)
    wording, content = lay_against(text, scope.span, consultation.articles), Content(report, work, bool(scope.manner))
    if wording.exact and wording.size >= _SHORTEST_TO_MATCH:
        yield from content.borne_out(scope.span, wording)
    elif errors := consultation.exactly() or (wording.share >= NEARLY and content.of_paraphrase(wording)):
        yield from errors
    elif settled := gist.conflict() or gist.support():
        yield settled
    elif not is_law and (scope.manner or not inquiry.answer.context) and next(estimates, None) is not None:
        yield from _estimated(consultation, gist)


def _estimated(consultation: Consultation, gist: Gist) -> Iterator[Outcome]:
    """Of an uncited claim, that a work does not mention it proves nothing. Nor does a model's doubt alone."""
    if invented := gist.invented():
        yield invented
        return
    for outcome in consultation.by_estimate():
        if not isinstance(outcome, Finding):
            yield from [] if gist.is_doubtful else [outcome]
        elif gist.attributed and (gist.foreign_share >= _NEW_WORDS or gist.translated):
            yield outcome


def _anywhere(report: Reporter, span: Span) -> Iterator[Outcome]:
    """With no subject to go by, only a sentence that is nearly a document's own is judged."""
    text = report.inquiry.response.normal
    if len(symbols_of(span.of(text))) < _SHORTEST_TO_SEARCH:
        return
    hits = ((work, lay_against(text, span, [article])) for work, article in in_library(span.of(text), report.inquiry))
    near = [(Content(report, work, named=False), wording) for work, wording in hits if wording.share >= NEARLY]
    judged = [(content, wording, content.of_paraphrase(wording)) for content, wording in near]
    if agreeing := [(content, wording) for content, wording, errors in judged if not errors]:
        content, wording = max(agreeing, key=lambda pair: pair[1].share)
        yield from content.borne_out(span, wording)
    elif len({errors[0].correction for _, _, errors in judged}) == 1 and near[0][1].size >= _SHORTEST_TO_FLAG:
        yield from judged[0][2]
