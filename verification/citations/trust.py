"""Where the request's own passages say what the answer says, and a document does not, a person decides."""

from dataclasses import replace

from verification.citations.reports import Reporter
from verification.citations.skeleton import symbols_of
from verification.findings import Evidence, Finding, Kind, Origin, Outcome, Verdict
from verification.text.spans import Span

_AROUND = 12  # Characters on each side of the marked words that the passage must have too.


def weighed(outcome: Outcome, report: Reporter) -> Outcome:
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
