"""What users and chatbots are told, in the answer's language."""

from dataclasses import dataclass

from verification.answer import Answer
from verification.assessment import Assessment
from verification.corrections import corrected
from verification.findings import Evidence, Finding, Kind, Origin, Verdict
from verification.policy.marked import before_and_after, shortened
from verification.policy.ruling import Ruling
from verification.policy.settings import Policy
from verification.policy.table import Situation, errors_in
from verification.text.languages import language
from verification.user_passages import user_passages

_MOST_NOTICES = 3
_MOST_RETRY_POINTS = 20
_CURATED = (Origin.FACT, Origin.DOCUMENT)


def reference_code(submission_id: str) -> str:
    return submission_id[-8:].upper()  # An id starts with the time, so only its end tells it from its neighbours.


def fallback_text(code: str, policy: Policy) -> str:
    return policy.fallback_texts.get(code, "").strip() or language(code).message("notes", "fallback")


def hold_text(code: str, policy: Policy, submission_id: str) -> str:
    text = policy.hold_texts.get(code, "").strip() or language(code).message("notes", "hold")
    return text + language(code).message("notes", "reference", code=reference_code(submission_id))


@dataclass(frozen=True, slots=True)
class Wording:
    answer: Answer
    assessment: Assessment

    def with_notes(self, *, rewritten: bool) -> str:
        """The answer, then what was changed in it and what could not be confirmed."""
        fixed = errors_in(self.assessment) if rewritten else []
        parts = [corrected(self.answer.response, fixed) or self.answer.response]
        if parts[0].count("```") % 2:
            parts[0] += "\n```"
        notices = self._notices([finding for finding in self.assessment.findings if finding not in fixed])
        if fixed:
            parts.append(self._paragraph("correction_heading", [self._change(finding) for finding in fixed]))
        if notices or not fixed:
            parts.append(self._paragraph("notice_heading", notices or [self._say("notice.general")]))
        return "\n\n".join(parts)

    def reasons(self, ruling: Ruling) -> list[str]:
        checks = ", ".join(self.assessment.incomplete)
        reasons = [self._say(f"reason.{situation}") for situation in ruling.situations]
        reasons += [self._say("reason.incomplete", checks=checks)] if checks else []
        reasons += [self._say("reason.no_claims")] if self.assessment.verdict is Verdict.NO_CLAIMS else []
        reasons += [self._say("reason.user_passages")] if user_passages(self.answer) else []
        if ruling.risk_word and ruling.situations != (Situation.CLEAN,):
            reasons.append(self._say(f"reason.{ruling.risk}_risk", word=ruling.risk_word))
        for hit in (hit for hit in ruling.gates if hit.live):
            key = "reason.unreadable_gate" if hit.unreadable else "reason.gate"
            reasons.append(self._say(key, name=hit.gate.name, clause=hit.gate.clause).strip())
        return reasons if ruling.enforced else [*reasons, self._say("reason.not_enforced")]

    def retry_prompt(self, ruling: Ruling) -> str | None:
        points = [self._retry_point(finding) for finding in self.assessment.findings[:_MOST_RETRY_POINTS]]
        points += [hit.gate.clause for hit in ruling.gates if hit.live and hit.gate.clause and not hit.unreadable]
        lines = [self._say("retry.opening"), *(f"- {point}" for point in points), self._say("retry.closing")]
        if self.assessment.approved_answer:
            lines.insert(-1, self._say("retry.approved", text=self.assessment.approved_answer))
        return "\n".join(lines) if points else None

    def _retry_point(self, finding: Finding) -> str:
        sentences = [self._say("retry.point", words=self._marked(finding), message=finding.message)]
        if finding.correction:
            sentences.append(self._say("retry.correction", new=before_and_after(self.answer.response, finding)[1]))
        for evidence in finding.evidence[:2]:
            if evidence.quote and evidence.origin is not Origin.ANSWER:
                quote = shortened(evidence.quote, 400)
                sentences.append(self._say("retry.source", authority=self._authority(evidence), quote=quote))
        return self._say("gap").join(sentences)

    def _change(self, finding: Finding) -> str:
        old, new = before_and_after(self.answer.response, finding)
        computed = finding.kind is Kind.WRONG_CALCULATION or not finding.evidence
        authority = self._say("authority.answer") if computed else self._authority(finding.evidence[0])
        key = "change.replaced" if old and new else "change.removed" if old else "change.added"
        return self._say(key, old=old, new=new, authority=authority)

    def _authority(self, evidence: Evidence) -> str:
        if evidence.origin in _CURATED and evidence.source:
            section = f"{self._say('gap')}{evidence.section}" if evidence.section else ""
            return self._say("authority.named", source=evidence.source.strip("《》"), section=section)
        return self._say("authority.context" if evidence.origin in _CURATED else f"authority.{evidence.origin}")

    def _notices(self, findings: list[Finding]) -> list[str]:
        notices = list(dict.fromkeys(map(self._notice, findings)))
        if len(notices) > _MOST_NOTICES:
            notices[_MOST_NOTICES:] = [self._say("notice.more", count=len(notices) - _MOST_NOTICES)]
        if self.assessment.incomplete:
            return [*notices, self._say("notice.incomplete")]
        return notices or ([self._say("notice.unverified")] if self.assessment.verdict is Verdict.UNVERIFIED else [])

    def _notice(self, finding: Finding) -> str:
        if finding.verdict is Verdict.PARTIAL:
            # Only published sources are quoted: the context sent with a request may be for the chatbot's eyes alone.
            source = next((e for e in finding.evidence if e.origin in _CURATED and e.quote), None)
            if source is None:
                return self._say("notice.proviso", words=self._marked(finding))
            return self._say(
                "notice.quoted_proviso", authority=self._authority(source), quote=shortened(source.quote, 300)
            )
        key = finding.kind if finding.kind in (Kind.SOURCES_DISAGREE, Kind.UNKNOWN_SOURCE) else "unconfirmed"
        return self._say(f"notice.{key}", words=self._marked(finding))

    def _marked(self, finding: Finding) -> str:
        return shortened(before_and_after(self.answer.response, finding)[0], 80)

    def _paragraph(self, heading: str, sentences: list[str]) -> str:
        return self._say(heading) + self._say("gap").join(dict.fromkeys(sentences))

    def _say(self, key: str, **fields: object) -> str:
        pack = language(self.assessment.language)
        return "" if pack.get("notes", key) == "" else pack.message("notes", key, **fields)
