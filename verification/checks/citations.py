from collections.abc import Iterator

from verification.checks.base import Check
from verification.citations.cited import Cited, version_named
from verification.citations.judging import judge
from verification.citations.quotations import Manner
from verification.citations.reading import Citation
from verification.citations.reports import Reporter
from verification.citations.standing import Standing, lapsed
from verification.citations.trust import weighed
from verification.citations.vocabulary import words
from verification.findings import Finding, Outcome
from verification.inquiry import Inquiry
from verification.knowledge.catalogue import version_at

_AROUND = 14  # Characters on each side of a citation in which the answer may deny it.


class CitationCheck(Check):
    """Traces each citation to its source: that it exists, is in force, and holds the words given to it."""

    id = "citations"

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        report = Reporter(self.id, inquiry)
        standing = Standing(report)
        for citation in inquiry.citations:
            inquiry.tools.check_deadline()
            if _is_denied(citation, inquiry.response.normal):
                continue
            findings = list(standing.judge(citation))
            yield from findings
            is_checkable = citation.locators or (citation.words and citation.words.manner is Manner.QUOTED)
            if not findings and citation.source.versions and is_checkable:
                yield from (weighed(outcome, report) for outcome in _against_text(report, citation))


def _is_denied(citation: Citation, text: str) -> bool:
    """As in "there is no Article 520"."""
    start, end = citation.span
    before = text[max(citation.sentence.start, start - _AROUND) : start]
    after = text[end : min(end + _AROUND, citation.sentence.end)]
    near = words("denied").search(before[max(map(before.rfind, "，,;；")) + 1 :])
    return bool(near or words("absent").match(after.lstrip()))


def _against_text(report: Reporter, citation: Citation) -> Iterator[Outcome]:
    source, day = citation.source, report.inquiry.tools.as_of
    named = version_named(source, day) or (source.versions[-1] if lapsed(source, day) else None)
    work = named or version_at(source.versions, day)
    for outcome in judge(report, Cited(citation, work, report.inquiry.knowledge.library)):
        if not named and isinstance(outcome, Finding) and outcome.verdict.is_error:
            message = report.say("version_not_held", source=report.source(work.title))
            yield report.doubt(source.span, message, *outcome.evidence)
        else:
            yield outcome
