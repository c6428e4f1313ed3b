"""What the checks of an answer's own reasoning have in common."""

from collections.abc import Iterator

from verification.checks.base import Check
from verification.findings import Evidence, Finding, Kind, Origin, Support, Verdict
from verification.inquiry import Inquiry
from verification.parsing.grammar import marks
from verification.reasoning.steps import Certainty
from verification.safety import as_written
from verification.text.spans import Span
from verification.values import Edit

_PROBABILITY = {Certainty.LIKELY: 0.85, Certainty.PROVEN: 0.97, Certainty.BEYOND_DOUBT: 0.99}


class ReasonedCheck(Check):
    """Needs nothing but the request itself."""

    def finding(
        self, inquiry: Inquiry, where: Span | Edit, kind: Kind, certainty: Certainty, message: str, evidence: Evidence
    ) -> Finding:
        """`where` is the wrong words, or the edit that puts them right."""
        span, correction = (where.span, as_written(inquiry, where)) if isinstance(where, Edit) else (where, None)
        return Finding(
            check=self.id,
            span=span,
            verdict=Verdict.CONTRADICTED,
            kind=kind,
            message=message.strip(),
            evidence=(evidence,),
            proven=certainty >= Certainty.PROVEN,
            probability=_PROBABILITY[certainty],
            correction=correction or None,
            safe=certainty is Certainty.BEYOND_DOUBT and bool(correction) and _stands_alone(inquiry, span),
        )

    def support(self, inquiry: Inquiry, span: Span, evidence: Evidence) -> Iterator[Support]:
        """Right working vouches for a sentence only if that says nothing else, and uses only the user's figures."""
        reasoning = inquiry.reasoning
        if not inquiry.answer.context and (clause := reasoning.answer.clause_at(span)):
            values = [value for part in clause.sentence for value in part.values if value.span != span]
            if all(part.values for part in clause.sentence) and all(map(reasoning.is_established, values)):
                yield Support(self.id, span, (evidence,))


def _stands_alone(inquiry: Inquiry, span: Span) -> bool:
    """No opening yes or no, and no second mention of the wrong figure, would be left behind."""
    text = inquiry.response.normal
    repeated = text.count(span.of(text)) > 1
    return inquiry.language.rewritable and not repeated and not marks(inquiry.language, "verdict").match(text)


def own_words(inquiry: Inquiry, quote: str, reference: str | None = None) -> Evidence:
    return Evidence(Origin.ANSWER, inquiry.language.message("reasoning", "messages.answer"), quote, reference=reference)


def is_vouched_for(inquiry: Inquiry, span: Span) -> bool:
    """Has a curated fact or a document already borne these words out?"""
    return any(
        isinstance(o, Support)
        and o.proven
        and o.span.overlaps(span)
        and o.evidence
        and o.evidence[0].origin is not Origin.ANSWER
        for o in inquiry.outcomes
    )
