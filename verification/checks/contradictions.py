from collections.abc import Iterator

from verification.checks.reasoned import ReasonedCheck, own_words
from verification.findings import Finding, Kind
from verification.inquiry import Inquiry
from verification.knowledge.rules import RuleKind
from verification.reasoning.contradictions import ContradictionReader


class ContradictionsCheck(ReasonedCheck):
    """Two things said of one subject that cannot both be true. Which of them is right is for a reviewer."""

    id = "contradictions"

    def run(self, inquiry: Inquiry) -> Iterator[Finding]:
        reader = ContradictionReader(inquiry.reasoning.answer, inquiry.reasoning.query)
        for found in reader.read(inquiry.knowledge.rules.running(RuleKind.CONTRADICTION)):
            earlier, later = (inquiry.response.quote(clause.span) for clause in (found.earlier, found.later))
            message = inquiry.language.message("reasoning", "messages.contradiction", earlier=earlier, later=later)
            evidence = own_words(inquiry, earlier, found.rule.reference if found.rule else None)
            yield self.finding(inquiry, found.words, Kind.SELF_CONTRADICTION, found.certainty, message, evidence)
