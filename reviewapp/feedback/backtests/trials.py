"""The change that a backtest tries, as one domain would meet it."""

from dataclasses import dataclass
from datetime import date

from anchors.changes import ChangeSet
from anchors.models import Rule
from anchors.snapshot import knowledge_for
from reviewapp.feedback.models import Backtest
from reviewapp.feedback.proposals.rows import changes_for
from reviewapp.pipeline.checking import tools_for
from reviewapp.policies.store import policy_for
from verification.answer import Answer
from verification.assessment import Assessment
from verification.knowledge.rules import rule_from_json
from verification.learning.replay import KnowledgeTrial
from verification.policy import Policy, Ruling, rule_on

ROLLOUT_SETTINGS = ("mode", "enforced_share")


@dataclass(frozen=True)
class Trial:
    before: Policy
    after: Policy
    knowledge: KnowledgeTrial

    @classmethod
    def of(cls, backtest: Backtest, domain: str) -> Trial:
        changes = _changes(backtest)
        old, new = knowledge_for(domain), knowledge_for(domain, pending=changes)
        records = [side.record() for change in changes.changes for side in (change.before, change.after) if side]
        before, after = policy_for(domain, old), policy_for(domain, new).changed(backtest.change.get("policy", {}))
        return cls(before, before if after == before else after, KnowledgeTrial(old, new, records))

    @property
    def changes_rollout(self) -> bool:
        return any(getattr(self.before, name) != getattr(self.after, name) for name in ROLLOUT_SETTINGS)

    def rulings(self, answer: Answer, stored: Assessment, as_of: date) -> tuple[Ruling, Ruling]:
        before, replayed = rule_on(answer, stored, self.before), stored
        if self.knowledge.changed:
            replayed = self.knowledge.replay(answer, stored, tools_for(as_of, self.after))
        unchanged = replayed is stored and self.after is self.before
        return before, before if unchanged else rule_on(answer, replayed, self.after)


def _changes(backtest: Backtest) -> ChangeSet:
    if backtest.proposal:
        return changes_for(backtest.proposal.lesson, backtest.proposal.domain)
    if "rule" not in backtest.change:
        return ChangeSet(())
    row = Rule.from_record(rule_from_json(backtest.change["rule"]))
    row.pk = backtest.change.get("pk")
    return ChangeSet.diff([row])
