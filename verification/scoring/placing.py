"""From a claim that is probably wrong to a finding on the words that make it so."""

from dataclasses import replace

import numpy as np

from verification.binding.wording import offered
from verification.findings import Evidence, Finding, Kind, Origin, Verdict
from verification.grounding.selection import select_lines
from verification.inquiry import Inquiry
from verification.models.reader import Reading
from verification.models.scorer import chance
from verification.parsing.claims import Claim
from verification.safety import as_written
from verification.scoring.estimate import Estimate
from verification.text.languages import every_pattern
from verification.text.spans import Span
from verification.text.words import words

# A token is marked when its chance is at least this share of the worst token's. Inventions run longer than slips.
_MARKED_IN_A_SLIP, _MARKED_IN_AN_INVENTION = 0.3, 0.1
_QUOTED_TOKENS, _MOST_QUOTES = 130, 3


def wrong_words(claim: Claim, reading: Reading | None) -> Span:
    """From the first marked token to the last, widened to whole words."""
    if reading is None:
        return claim.span
    chances = chance(reading.wrongness)
    share = _MARKED_IN_A_SLIP if reading.conflict[chances.argmax()] > 0 else _MARKED_IN_AN_INVENTION
    marked = np.flatnonzero(chances >= share * chances.max())
    span = Span(reading.spans[marked[0]].start, reading.spans[marked[-1]].end)
    whole = [word.span for word in words(claim.text) if word.span.overlaps(span)]
    return Span(whole[0].start, whole[-1].end).shifted(claim.span.start) if whole else claim.span


def evidence_for(claim: Claim, inquiry: Inquiry) -> tuple[Evidence, ...]:
    alignment = inquiry.alignment
    foreign = alignment.is_foreign(claim.text)
    scores = alignment.closeness(claim.text) if foreign else alignment.match(claim.text).shares
    chosen = sorted(select_lines(alignment, [claim.text], "", _QUOTED_TOKENS), key=lambda index: -scores[index])
    evidence = []
    for index in chosen[:_MOST_QUOTES]:
        passage, line = alignment.lines[index].passage, alignment.lines[index].line
        source = passage.title or inquiry.language.message("grounding", "messages.source", number=passage.number)
        if scores[index] > 0:
            score = round(float(scores[index]), 2)
            evidence.append(Evidence(Origin.CONTEXT, source, line.quote, line.lead or None, match_score=score))
    return tuple(evidence)


def finding_for(check: str, estimate: Estimate, probability: float, inquiry: Inquiry) -> Finding:
    span = wrong_words(estimate.claim, estimate.reading)
    values = [value.span for value in inquiry.values if value.span.overlaps(span)]
    span = Span(min(s.start for s in (span, *values)), max(s.end for s in (span, *values)))
    if estimate.features.get("read_conflict", 0) > 0:
        verdict, kind = Verdict.CONTRADICTED, Kind.WRONG_VALUE if values else Kind.CONFLICTS_WITH_CONTEXT
    else:
        promises = every_pattern("grounding", "promises").search(estimate.claim.text)
        verdict = Verdict.UNSUPPORTED
        kind = Kind.INVENTED_VALUE if values else Kind.INVENTED_PROMISE if promises else Kind.NOT_IN_CONTEXT
    message = inquiry.language.message("grounding", f"messages.{verdict}", words=inquiry.response.quote(span))
    evidence = evidence_for(estimate.claim, inquiry)
    found = Finding(check, span, verdict, kind, message, evidence, proven=False, probability=round(probability, 4))
    return _with_likely_fix(found, estimate.claim, inquiry)


def _with_likely_fix(finding: Finding, claim: Claim, inquiry: Inquiry) -> Finding:
    """Where the words are just the value that binding doubts too, a reviewer is offered the context's value."""
    edit, line = offered(inquiry.bindings[claim.span], inquiry.language) or (None, None)
    marked = (value for value in inquiry.values if value.span == finding.span)
    if edit is None or line is None or not any(value.span.covers(edit.span) for value in marked):
        return finding
    evidence = (line, *(other for other in finding.evidence if other.quote != line.quote))
    return replace(finding, span=edit.span, correction=as_written(inquiry, edit), evidence=evidence)
