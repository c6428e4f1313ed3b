from collections.abc import Iterator

from verification.checks.base import Check
from verification.findings import Evidence, Finding, Kind, Origin, Support, Verdict
from verification.inquiry import Inquiry
from verification.knowledge.rules import Mistake, Rule, RuleKind
from verification.recall.mentions import parts_of
from verification.recall.occurrences import occurrences
from verification.recall.repeats import Repeat, Search
from verification.text.spans import Span
from verification.values import read_values

_CURATED = (Origin.FACT, Origin.DOCUMENT)


class MistakesCheck(Check):
    """Rewordings of what a reviewer has corrected before. It suggests the correction, and never makes it."""

    id = "mistakes"

    def run(self, inquiry: Inquiry) -> Iterator[Finding]:
        rules = inquiry.knowledge.rules.running(RuleKind.MISTAKE)
        text = f"{inquiry.query.normal}\n{inquiry.response.normal}".lower() if rules else ""
        for rule in rules:
            mistake = rule.mistake
            if mistake and (parts_of(mistake.subject) or ("",))[0] in text and rule.when.holds(inquiry.fields):
                for repeat in Search(mistake, inquiry).repeats():
                    if not _settled(inquiry, mistake, repeat.span):
                        yield self._finding(inquiry, rule, mistake, repeat)

    def _finding(self, inquiry: Inquiry, rule: Rule, mistake: Mistake, repeat: Repeat) -> Finding:
        key = "corrected" if mistake.wrong else "struck_out"
        message = inquiry.language.message("rules", key, wrong=mistake.wrong, right=mistake.right)
        quote = mistake.instead or rule.clause
        return Finding(
            check=self.id,
            span=repeat.span,
            verdict=Verdict.CONTRADICTED,
            kind=repeat.kind if mistake.wrong else Kind.FORBIDDEN_STATEMENT,
            message=message,
            evidence=(
                Evidence(Origin.FACT, inquiry.language.message("rules", "source"), quote, reference=rule.reference),
            ),
            proven=repeat.proven,
            probability=0.99 if repeat.proven else 0.9,
            correction=repeat.correction,
        )


def _settled(inquiry: Inquiry, mistake: Mistake, span: Span) -> bool:
    """A curated source that says these very words outranks an old correction, which it may well have overtaken."""
    supports = (one for one in inquiry.outcomes if isinstance(one, Support) and one.proven and one.span.overlaps(span))
    quotes = (evidence.quote for support in supports for evidence in support.evidence if evidence.origin in _CURATED)
    return any(not mistake.wrong or any(occurrences(mistake.wrong, "", quote, read_values(quote))) for quote in quotes)
