"""How a document's word weighs against other checks', and against the request's own passages."""

from dataclasses import replace

from verification.citations.reports import Reporter
from verification.findings import Evidence, Finding, Kind, Origin, Outcome, Support, Verdict
from verification.inquiry import Inquiry
from verification.references.skeleton import symbols_of
from verification.text.spans import Span

_OF_REASONING = (Kind.SELF_CONTRADICTION, Kind.WRONG_REASONING, Kind.WRONG_CALCULATION)
_AROUND = 12  # Characters on each side of the marked words that the passage must have too.


def is_source_itself(finding: Finding, inquiry: Inquiry) -> bool:
    """Whether a fault of reasoning was found in words that are a stored document's own."""
    if finding.kind not in _OF_REASONING:
        return False
    supports = (outcome for outcome in inquiry.outcomes if isinstance(outcome, Support))
    own = [s.span for s in supports if any(e.origin is Origin.DOCUMENT and e.match_score == 1 for e in s.evidence)]
    if not any(span.covers(finding.span) for span in own):
        return False
    # A contradiction has two sides, and one may be the answer's own.
    sides = [e.quote for e in finding.evidence] if finding.kind is Kind.SELF_CONTRADICTION else []
    return all(any(side in inquiry.response.quote(span) for span in own) for side in sides)


def weighed(outcome: Outcome, report: Reporter) -> Outcome:
    """Where the passages say what the answer says, and a document does not, a person decides."""
    inquiry = report.inquiry
    if not (isinstance(outcome, Finding) and outcome.verdict.is_error and inquiry.answer.context):
        return outcome
    text, span = inquiry.response.normal, outcome.span
    sides = (Span(max(0, span.start - _AROUND), span.end), Span(span.start, span.end + _AROUND))
    wanted = [symbols for side in sides if len(symbols := symbols_of(side.of(text))) > len(symbols_of(span.of(text)))]
    for passage in inquiry.passages:
        for line in passage.lines:
            if any(symbols in symbols_of(line.text) for symbols in wanted or [symbols_of(span.of(text))]):
                source = passage.title or inquiry.language.message(
                    "grounding", "messages.source", number=passage.number
                )
                return replace(
                    outcome,
                    verdict=Verdict.UNVERIFIED,
                    kind=Kind.SOURCES_DISAGREE,
                    message=report.say("disagree", message=outcome.message),
                    evidence=(*outcome.evidence, Evidence(Origin.CONTEXT, source, line.quote)),
                    correction=None,
                    safe=False,
                )
    return outcome
