from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from verification.checks.base import Check
from verification.citations.cited import Cited, version_named
from verification.citations.judging import judge
from verification.citations.reports import Reporter
from verification.citations.standing import Standing, lapsed
from verification.citations.trust import weighed
from verification.findings import Finding, Outcome
from verification.inquiry import Inquiry
from verification.knowledge.catalogue import version_at
from verification.references.quotations import attribution
from verification.references.reading import Citation
from verification.references.vocabulary import words
from verification.text.spans import Span

_AROUND = 14  # Characters on each side of a citation in which the answer may deny it.


class CitationCheck(Check):
    """Traces each citation to its source: that it exists, is in force, and holds the words given to it."""

    id = "citations"

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        report, waiting = Reporter(self.id, inquiry), deque(inquiry.citations)
        standing = Standing(report)
        while waiting:
            inquiry.tools.check_deadline()
            citation = waiting.popleft()
            if _is_denied(citation, inquiry.response.normal):
                continue
            findings = list(standing.judge(citation))
            yield from findings
            if not findings and citation.source.versions and citation.is_exact:
                yield from (weighed(outcome, report) for outcome in _against_text(report, citation, waiting))


def _is_denied(citation: Citation, text: str) -> bool:
    """As in "there is no Article 520"."""
    start, end = citation.span
    before = text[max(citation.sentence.start, start - _AROUND) : start]
    after = text[end : min(end + _AROUND, citation.sentence.end)]
    near = words("denied").search(before[max(map(before.rfind, "，,;；")) + 1 :])
    return bool(near or words("absent").match(after.lstrip()))


def _against_text(report: Reporter, citation: Citation, waiting: deque[Citation]) -> Iterator[Outcome]:
    source, day = citation.source, report.inquiry.tools.as_of
    named = version_named(source, day) or (source.versions[-1] if lapsed(source, day) else None)
    work = named or version_at(source.versions, day)
    cited, text = Cited(citation, work, report.inquiry.knowledge.library), report.inquiry.response
    while waiting and cited.recites(text.normal, waiting[0]):
        waiting.popleft()
        room = Span(citation.span.start, waiting[0].span.start if waiting else len(text.normal))
        cited.citation = replace(citation, words=attribution(text, citation.span, citation.sentence, room))
    for outcome in judge(report, cited):
        if not named and isinstance(outcome, Finding) and outcome.verdict.is_error:
            message = report.say("version_not_held", source=report.source(work.title))
            yield report.doubt(source.span, message, *outcome.evidence)
        else:
            yield outcome
