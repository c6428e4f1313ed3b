from collections.abc import Iterator

from verification.checks.base import Check
from verification.findings import Evidence, Finding, Kind, Origin, Verdict
from verification.inquiry import Inquiry
from verification.knowledge.rules import Rule, RuleKind
from verification.parsing.claims import Claim
from verification.text.spans import Span


class ForbiddenCheck(Check):
    """Sentences that a curator's rule forbids."""

    id = "forbidden"

    def run(self, inquiry: Inquiry) -> Iterator[Finding]:
        for rule in inquiry.knowledge.rules.running(RuleKind.FORBIDDEN):
            inquiry.tools.check_deadline()
            for claim in inquiry.claims:
                # A rule that cannot be evaluated is a doubt, never a proof.
                if (outcome := rule.when.holds(inquiry.fields | {"sentence": claim.text})) is not False:
                    yield self._finding(inquiry, rule, claim, proven=bool(outcome))

    def _finding(self, inquiry: Inquiry, rule: Rule, claim: Claim, *, proven: bool) -> Finding:
        words = rule.when.spans("sentence", claim.text) or [Span(0, len(claim.text))]
        return Finding(
            check=self.id,
            span=Span(words[0].start, max(span.end for span in words)).shifted(claim.span.start),
            verdict=Verdict.CONTRADICTED,
            kind=Kind.FORBIDDEN_STATEMENT,
            message=inquiry.language.message("rules", "forbidden", name=rule.name, clause=rule.clause).strip(),
            evidence=(Evidence(Origin.FACT, rule.name, rule.clause, reference=rule.reference),),
            proven=proven,
            probability=0.99 if proven else 0.5,
        )
