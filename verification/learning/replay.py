"""A stored assessment under other knowledge. Only the checks that the change bears on are rerun."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from verification.answer import Answer
from verification.assessment import Assessment, JudgedClaim
from verification.checks.base import Check
from verification.checks.registry import CHECKS
from verification.checks.sifting import sift
from verification.findings import Finding, Verdict, worst
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.knowledge.dictionary import Dictionary
from verification.knowledge.records import Fact, Term
from verification.knowledge.rules import Rule, RuleKind
from verification.learning.dismissals import stored_finding_fields
from verification.recall.mentions import parts_of
from verification.tools import Tools
from verification.verdicts import distinct_findings, error_chance, verdict_of

Record = Fact | Term | Rule

_CHECKS_OF_RULES = {
    RuleKind.CONTRADICTION: ("contradictions",),
    RuleKind.FORBIDDEN: ("forbidden",),
    RuleKind.MISTAKE: ("mistakes",),
}


@dataclass(frozen=True)
class KnowledgeTrial:
    before: Knowledge
    after: Knowledge
    changed: Sequence[Record]  # Each as it was, and as it would be.

    def replay(self, answer: Answer, stored: Assessment, tools: Tools) -> Assessment:
        """The stored assessment itself, if the change makes no difference to it."""
        now = Inquiry(answer, self.before, tools)
        findings = list(stored.findings)
        if self._touches(now):
            old, new = self._found(now), self._found(Inquiry(answer, self.after, tools))
            gone = old.keys() - new.keys()
            findings = [finding for finding in findings if _identity(finding) not in gone]
            findings += [finding for identity, finding in new.items() if identity not in old]
        if findings and self._exceptions:
            findings = [finding for finding in findings if not self._excepted(finding, now)]
        return stored if tuple(findings) == stored.findings else _with_findings(stored, distinct_findings(findings))

    def _touches(self, inquiry: Inquiry) -> bool:
        if not self._checks:
            return False
        text = f"{inquiry.query.normal}\n{inquiry.response.normal}"
        return bool(self._names.find(text, inquiry.tools.as_of)) or any(
            _may_fire(rule, inquiry, text) for rule in self._rules if rule.kind in _CHECKS_OF_RULES
        )

    def _found(self, inquiry: Inquiry) -> dict[tuple[object, ...], Finding]:
        for check in self._checks:
            inquiry.outcomes += list(check.run(inquiry))
        sift(inquiry)
        findings = distinct_findings(inquiry.outcomes)
        as_sent = (replace(finding, span=inquiry.response.to_original(finding.span)) for finding in findings)
        return {_identity(finding): finding for finding in as_sent}

    def _excepted(self, finding: Finding, inquiry: Inquiry) -> bool:
        fields = inquiry.fields | stored_finding_fields(finding, inquiry)
        return any(rule.when.holds(fields) for rule in self._exceptions)

    @cached_property
    def _rules(self) -> list[Rule]:
        return [record for record in self.changed if isinstance(record, Rule)]

    @cached_property
    def _exceptions(self) -> list[Rule]:
        return [rule for rule in self.after.rules.of(RuleKind.EXCEPTION) if rule in self._rules]

    @cached_property
    def _checks(self) -> list[Check]:
        ids = {name for rule in self._rules for name in _CHECKS_OF_RULES.get(rule.kind, ())}
        ids |= {"facts"} if len(self._rules) < len(self.changed) else set()
        return [check for check in CHECKS if check.id in ids]

    @cached_property
    def _names(self) -> Dictionary:
        subjects = [record.subject for record in self.changed if isinstance(record, Fact)]
        terms = [record for record in self.changed if isinstance(record, Term)]
        return Dictionary([*terms, *(self.after.dictionary.lookup(name) or Term(name) for name in subjects)])


def _may_fire(rule: Rule, inquiry: Inquiry, text: str) -> bool:
    if rule.mistake:
        return "".join(parts_of(rule.mistake.subject)[:1]) in text.lower()
    fields = inquiry.fields if set(rule.when.fields) != {"sentence"} else {}
    sentences = [claim.text for claim in inquiry.claims] + [inquiry.response.normal]
    return any(rule.when.holds(fields | {"sentence": sentence}) is not False for sentence in sentences)


def _identity(finding: Finding) -> tuple[object, ...]:
    return finding.span, finding.check, finding.kind


def _with_findings(stored: Assessment, findings: list[Finding]) -> Assessment:
    claims = tuple(_rejudged(claim, findings) for claim in stored.claims)
    verdict = verdict_of(claims, findings, finished=not stored.incomplete)
    errors = [finding for finding in findings if finding.verdict.is_error]
    return replace(
        stored,
        verdict=verdict,
        claims=claims,
        findings=tuple(findings),
        hallucination_score=error_chance(verdict, (), findings),
        corrections_hold=bool(errors) and all(error.safe for error in errors),
    )


def _rejudged(claim: JudgedClaim, findings: Sequence[Finding]) -> JudgedClaim:
    verdicts = [finding.verdict for finding in findings if finding.span.overlaps(claim.span)]
    cleared = claim.verdict if claim.verdict is Verdict.SUPPORTED else Verdict.UNVERIFIED
    return replace(claim, verdict=worst(verdicts or [cleared]))
