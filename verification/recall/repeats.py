"""Looking for one known mistake in one answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from verification.findings import Kind
from verification.inquiry import Inquiry
from verification.knowledge.names import name_key
from verification.knowledge.rules import Mistake
from verification.parsing.claims import Claim
from verification.recall.circumstances import applies
from verification.recall.likeness import asserts, same_topic
from verification.recall.mentions import Subject
from verification.recall.naming import names_in
from verification.recall.occurrences import Occurrence, occurrences
from verification.text.spans import Span


@dataclass(frozen=True, slots=True)
class Repeat:
    span: Span
    proven: bool  # The very words. A rewording is only ever an estimate.
    kind: Kind = Kind.FORBIDDEN_STATEMENT
    correction: str | None = None


@dataclass
class Search:
    mistake: Mistake
    inquiry: Inquiry

    def repeats(self) -> Iterator[Repeat]:
        for claim in self.inquiry.claims:
            self.inquiry.tools.check_deadline()
            if not claim.text.endswith(("?", "？")):
                yield from self._of_value(claim) if self.mistake.wrong else self._of_claim(claim)

    def _of_value(self, claim: Claim) -> Iterator[Repeat]:
        wrong = [one for one in self._wrong if claim.span.covers(one.span) and not one.denied]
        if wrong and self._is_about(claim):
            verbatim = self._is_verbatim(claim)
            if verbatim or (not self._gives_the_right_one and same_topic(self.mistake, claim, self.inquiry)):
                yield from (Repeat(one.edit_span, verbatim, one.kind, one.correction) for one in wrong)

    def _of_claim(self, claim: Claim) -> Iterator[Repeat]:
        if self._is_about(claim):
            if self._is_verbatim(claim) and name_key(claim.text).startswith(name_key(self.mistake.said)):
                yield Repeat(claim.span, proven=True)
            elif asserts(self.mistake, claim, self.inquiry):
                yield Repeat(claim.span, proven=False)

    def _is_verbatim(self, claim: Claim) -> bool:
        said, instead, text = map(name_key, (self.mistake.said, self.mistake.instead, claim.text))
        return said in text and not (instead and instead in text and instead not in said)

    def _is_about(self, claim: Claim) -> bool:
        """The claim names the subject, or names nothing else while the question or the answer does."""
        if not applies(self.mistake.condition, self._own_words, claim.text, self._everything):
            return False
        if not self.mistake.subject:
            return True
        if mentions := self._subject.mentions(f"{claim.segment.lead}\n{claim.text}", self._everything):
            return any(mentions)
        strangers = [name for name in names_in(claim.text) if name_key(name) not in name_key(self._own_words)]
        mentions = self._subject.mentions(self._everything, self._everything)
        return bool(mentions) and all(mentions) and not strangers

    @cached_property
    def _wrong(self) -> list[Occurrence]:
        return list(
            occurrences(self.mistake.wrong, self.mistake.right, self.inquiry.response.normal, self.inquiry.values)
        )

    @cached_property
    def _gives_the_right_one(self) -> bool:
        """Then the wrong one is most likely said of something else. An echo of the user's own figure does not count."""
        inquiry, right = self.inquiry, self.mistake.right
        stated = any(not one.denied for one in occurrences(right, "", inquiry.response.normal, inquiry.values))
        return stated and not any(occurrences(right, "", inquiry.query.normal, inquiry.query_values))

    @cached_property
    def _subject(self) -> Subject:
        return Subject(self.mistake.subject, self._own_words)

    @cached_property
    def _own_words(self) -> str:
        return f"{self.mistake.subject}\n{self.mistake.said}\n{self.mistake.instead}"

    @cached_property
    def _everything(self) -> str:
        return f"{self.inquiry.query.normal}\n{self.inquiry.response.normal}"
