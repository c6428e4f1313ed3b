from collections.abc import Iterator, Sequence

from verification.checks.base import Check
from verification.factual.figures import rule_on_values
from verification.factual.findings import finding_for, standing
from verification.factual.lists import rule_on_lists
from verification.factual.rulings import Ruling
from verification.factual.scene import Conversation, Scene
from verification.factual.wording import rule_on_wording
from verification.findings import Outcome, Support
from verification.inquiry import Inquiry


class FactsCheck(Check):
    """Each statement about a known subject, against the curated facts."""

    id = "facts"

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        conversation = Conversation(inquiry)
        if not inquiry.knowledge.facts or not (conversation.opening_names or any(a.term for a in inquiry.anchors)):
            return
        claims = [(scenes, self._rulings(scenes)) for scenes in conversation.scenes()]
        for ruling in standing([ruling for _, rulings in claims for ruling in rulings]):
            if ruling.kind:
                yield finding_for(self.id, ruling)
        for scenes, rulings in claims:
            if _is_borne_out(scenes, rulings):
                for ruling in rulings:
                    yield Support(self.id, ruling.span, tuple(fact.evidence(inquiry.language) for fact in ruling.facts))

    def _rulings(self, scenes: Sequence[Scene]) -> list[Ruling]:
        return [*rule_on_values(scenes), *rule_on_wording(scenes), *rule_on_lists(scenes)]


def _is_borne_out(scenes: Sequence[Scene], rulings: Sequence[Ruling]) -> bool:
    """One right figure does not vouch for another beside it that nothing was compared with."""
    conditions = [value for r in rulings for fact in r.facts if fact.condition for value in fact.condition.values]
    return all(ruling.kind is None for ruling in rulings) and all(
        value.confidence < 0.9
        or not scene.statement.polarity
        or scene.echoes_query
        or any(ruling.span.overlaps(value.span) for ruling in rulings)
        or any(value.relation(condition).agrees for condition in conditions)
        for scene in scenes
        if (value := scene.statement.value)
    )
