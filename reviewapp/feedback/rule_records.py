"""How often each rule and gate fires, and how often reviewers overrule it."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q

from reviewapp.policies.models import RuleHit
from reviewapp.review.models import Decision, Mark


@dataclass(frozen=True, slots=True)
class RuleRecord:
    hits: int = 0
    reviewed: int = 0
    overruled: int = 0  # The answer was approved as it stood, or the rule's own finding was dismissed.

    @property
    def overrule_rate(self) -> float | None:
        return self.overruled / self.reviewed if self.reviewed else None


def rule_records(references: Collection[str]) -> dict[str, RuleRecord]:
    dismissals = Mark.objects.filter(
        decision__review=OuterRef("run__submission"),
        stance=Mark.Stance.DISMISSED,
        decision__run__findings__position=F("position"),
        decision__run__findings__reference=OuterRef("reference"),
    )
    reviewed = ~Q(run__submission__decision="")
    overruled = Q(run__submission__decision=Decision.Kind.APPROVE) | (reviewed & Q(Exists(dismissals)))
    counts = (
        RuleHit.objects.filter(reference__in=references, run__submission__run=F("run"))
        .values_list("reference")
        .annotate(hits=Count("pk"), reviewed=Count("pk", filter=reviewed), overruled=Count("pk", filter=overruled))
    )
    return {reference: RuleRecord(*numbers) for reference, *numbers in counts}
