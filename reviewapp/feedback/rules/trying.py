"""A rule that is not stored yet, tried on an answer by the real engine and policy, as if it were live."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from django.utils import timezone

from anchors.changes import ChangeSet
from anchors.models import Rule
from anchors.snapshot import knowledge_for
from reviewapp.intake.orders import DEFAULT_DEADLINE_MS
from reviewapp.pipeline.checking import tools_for
from reviewapp.policies.store import policy_for
from verification.answer import Answer
from verification.engine import assess
from verification.policy import Result, decide


@dataclass(frozen=True, slots=True)
class Outcome:
    fired: bool
    unreadable: bool
    result: Result


class Example(NamedTuple):
    text: str
    wanted: bool
    fired: bool


def as_live(row: Rule) -> Rule:
    live = copy(row)
    live.status = Rule.Status.LIVE
    return live


class Bench:
    def __init__(self, row: Rule) -> None:
        self._row = as_live(row)
        self._knowledge = knowledge_for(row.domain_id, pending=ChangeSet.diff([self._row]))
        self._policy = policy_for(row.domain_id, self._knowledge)

    def try_on(self, answer: Answer) -> Outcome:
        assessment = assess(answer, self._knowledge, tools_for(timezone.localdate(), self._policy, DEFAULT_DEADLINE_MS))
        result = decide(answer, assessment, self._policy, "TEST")
        gates = [hit for hit in result.ruling.gates if hit.gate.reference == self._row.reference]
        fired = bool(gates) or self._row.reference in assessment.rule_hits
        return Outcome(fired, any(hit.unreadable for hit in gates), result)

    def examples(self) -> Iterator[Example]:
        rule = self._row.record()
        for texts, wanted in ((rule.must_match, True), (rule.must_not_match, False)):
            yield from (Example(text, wanted, self.try_on(Answer(text, domain=rule.domain)).fired) for text in texts)
