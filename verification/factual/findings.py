"""Rulings, weighed against each other and worded."""

from collections.abc import Sequence
from dataclasses import replace

from verification.binding.records import Link, Standing
from verification.binding.wording import evidence_of
from verification.factual.attributes import Fit
from verification.factual.rulings import Ruling
from verification.findings import Finding, Kind, Verdict
from verification.parsing.comparing import Agreement
from verification.parsing.cues import CONCEPTS
from verification.safety import as_written, is_safe
from verification.text.spans import Span

_VERDICTS = {Kind.SOURCES_DISAGREE: Verdict.UNVERIFIED, Kind.PROVISO_OMITTED: Verdict.PARTIAL}
_ESTIMATE = 0.8
_SAME_POINT = 0.3


def standing(rulings: Sequence[Ruling]) -> list[Ruling]:
    """Once the answer has a fact right, a clause that only might be about it is about something else."""
    stated = {
        member
        for r in rulings
        if r.kind in (None, Kind.PROVISO_OMITTED) and r.binding.fit > Fit.FAINT
        for member in r.facts
        if not member.items
    }
    best: dict[object, Ruling] = {}
    for ruling in rulings:
        if ruling.kind and ruling.binding > best.setdefault(ruling.facts, ruling).binding:
            best[ruling.facts] = ruling
    return [
        r for r in rulings if not r.kind or r.kind in _VERDICTS or _stands(r, r.facts[0] in stated, r is best[r.facts])
    ]


def _stands(ruling: Ruling, stated_rightly: bool, is_best: bool) -> bool:
    binding = ruling.binding
    if not ruling.subject.alone:
        return False
    if stated_rightly:
        statement = ruling.scene.statement
        exception = statement.value is None and statement.clause.has("contrast")  # "…but what it buys is refundable".
        return (
            not exception and binding.fit >= Fit.CLEAR and not binding.borrowed and ruling.kind is not Kind.WRONG_ENTITY
        )
    return is_best or binding.fit >= Fit.CLEAR or bool(ruling.facts[0].items)


def finding_for(check: str, ruling: Ruling) -> Finding:
    assert ruling.kind
    inquiry = ruling.scene.inquiry
    language, least = inquiry.language, inquiry.tools.anchor_confidence
    value = ruling.scene.statement.value
    proven = (
        ruling.binding.fit >= Fit.CLEAR
        and min(ruling.subject.anchor.confidence, value.confidence if value else 1) >= least
    )
    facts = language.message("facts", "separator").join(member.describe(language) for member in ruling.facts)
    said = inquiry.response.quote(ruling.span).replace("**", "").strip("`")
    finding = Finding(
        check=check,
        span=ruling.span,
        verdict=_VERDICTS.get(ruling.kind, Verdict.CONTRADICTED),
        kind=ruling.kind,
        message=language.message(
            "facts", ruling.message, said=said, facts=facts, total=ruling.total, day=inquiry.tools.as_of
        ),
        evidence=tuple(member.evidence(language, ruling.binding.score) for member in ruling.facts),
        proven=proven,
        probability=0.99 if proven else _ESTIMATE,
    )
    differing = _context_at_odds(ruling) if finding.verdict.is_error else None
    if differing:
        finding = replace(finding, evidence=(*finding.evidence, evidence_of(differing, language)))
    if differing and differing.comparison.agreement is Agreement.AGREES:
        finding = replace(finding, message=language.message("facts", "context_differs", said=said, facts=facts))
    if len(ruling.edits) == 1 and len({member.text for member in ruling.facts}) == 1:
        edit = ruling.edits[0]
        return replace(
            finding,
            span=edit.span,
            correction=as_written(inquiry, edit),
            safe=proven and not differing and _may_rewrite(ruling),
        )
    return _with_alternatives(finding, ruling) if ruling.edits else finding


def _with_alternatives(finding: Finding, ruling: Ruling) -> Finding:
    inquiry, edits = ruling.scene.inquiry, ruling.edits
    text = inquiry.response.normal
    span = Span(min(edit.span.start for edit in edits), max(edit.span.end for edit in edits))
    widened = (
        edit._replace(span=span, text=text[span.start : edit.span.start] + edit.text + text[edit.span.end : span.end])
        for edit in edits
    )
    return replace(finding, span=span, alternatives=tuple(as_written(inquiry, edit) for edit in widened))


def _may_rewrite(ruling: Ruling) -> bool:
    """Text and lists always go to a person: no swap of words is sure to leave the sentence sound."""
    scene, member = ruling.scene, ruling.facts[0]
    special = scene.conversation.query_bag.concepts & set(CONCEPTS["groups"]) - member.bag.concepts
    sure = ruling.binding.fit is Fit.EXACT and not special and all(other.fact.source for other in ruling.facts)
    return sure and member.value is not None and is_safe(scene.inquiry, scene.statement, member.value)


def _context_at_odds(ruling: Ruling) -> Link | None:
    """A line of the context that gives the stated value, or a third one, where the fact gives its own."""
    statement, true = ruling.scene.statement, ruling.facts[0].value
    records = (record for claim in ruling.scene.inquiry.bindings.values() for record in claim.values)
    record = next((record for record in records if record.statement is statement), None)
    if record is None or true is None:
        return None
    link = record.rival if record.standing in (Standing.CONFLICT, Standing.SWAPPED) else record.match
    known = link and link.source.statement.value
    return link if link and known and link.cover >= _SAME_POINT and not known.relation(true).agrees else None
