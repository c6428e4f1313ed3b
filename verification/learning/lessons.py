"""A lesson is the knowledge that one decision suggests. Nothing here takes effect until a curator approves it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from hashlib import blake2b

from verification.answer import Answer
from verification.assessment import Assessment
from verification.knowledge.names import name_key
from verification.knowledge.records import Fact, Term
from verification.knowledge.rules import Rule
from verification.text.spans import Span


class LessonKind(StrEnum):
    FACT = "fact"
    TERM = "term"
    FORBIDDEN = "forbidden"
    EXCEPTION = "exception"
    DEMOTION = "demotion"
    ANSWER = "answer"


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    """A record with a `reference` takes the place of that stored row."""

    kind: LessonKind
    key: str  # The same for equal lessons, however they were worded.
    fact: Fact | None = None
    term: Term | None = None
    rule: Rule | None = None
    retires: tuple[str, ...] = ()  # Rules that this lesson overturns.

    def as_new_wording(self, approved: Lesson) -> Lesson | None:
        """An approved lesson failed to stop its mistake in other words, so those words are learned as well."""
        mine, theirs = (lesson.rule.mistake if lesson.rule else None for lesson in (self, approved))
        if not (self.rule and mine and theirs) or name_key(mine.said) == name_key(theirs.said):
            return None
        key = key_of(self.key, mine.said)
        return replace(self, key=key, fact=None, rule=replace(self.rule, name=rule_name(mine.subject, key)))


@dataclass(frozen=True, slots=True)
class Reviewed:
    """One answer, and what a reviewer made of it. Spans are in the answer as sent."""

    answer: Answer
    assessment: Assessment
    edited: str = ""
    rejected: bool = False
    comment: str = ""
    dismissed: Sequence[int] = ()  # Places in `assessment.findings`.
    marked_wrong: Sequence[Span] = ()  # Findings that the reviewer accepted or added.

    @property
    def faulted(self) -> Sequence[Span]:
        """What a rejection is aimed at: the marks, else the errors found and not dismissed, else the only claim."""
        findings, claims = enumerate(self.assessment.findings), self.assessment.claims
        errors = [
            finding.span for place, finding in findings if finding.verdict.is_error and place not in self.dismissed
        ]
        return self.marked_wrong or errors or [claim.span for claim in claims if len(claims) == 1]


def key_of(*parts: str) -> str:
    return blake2b("\0".join(map(name_key, parts)).encode(), digest_size=12).hexdigest()


def rule_name(label: str, key: str) -> str:
    return f"{label[:60]} #{key[:6]}"
