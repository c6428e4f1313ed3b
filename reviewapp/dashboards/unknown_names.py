"""The names that recent answers use and the knowledge lacks: what a curator should add next."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.db.models.functions import Left
from django.utils import timezone

from anchors.models import Domain
from anchors.snapshot import knowledge_for
from reviewapp.dashboards.models import UnknownName
from reviewapp.submissions.models import Submission, SubmissionText
from verification.anchoring.anchors import find_terms
from verification.knowledge.base import Knowledge
from verification.parsing.claims import parse_claims
from verification.recall.naming import names_in
from verification.text.normalise import normalise

SURVEYED = 500  # Of each domain's newest answers.
_CHARACTERS = 1000  # Of each answer's start.
_LONGEST_NAME = 100
_SHOWN = 15


def survey() -> None:
    for domain in Domain.objects.values_list("name", flat=True):
        newest = Submission.objects.filter(domain=domain, text__isnull=False).order_by("-created_at")
        texts = list(newest.values_list("pk", Left("text__response", _CHARACTERS))[:SURVEYED])
        if not texts:
            continue  # Erasure has taken any names with their answers.
        knowledge = knowledge_for(domain)
        found = [(pk, name) for pk, text in texts for name in set(_unknown(text, knowledge))]
        with transaction.atomic():
            kept = set(SubmissionText.objects.filter(pk__in=[pk for pk, _ in texts]).values_list("pk", flat=True))
            UnknownName.objects.filter(domain=domain).delete()
            UnknownName.objects.bulk_create(
                UnknownName(owner_id=pk, domain=domain, name=name) for pk, name in found if pk in kept
            )


def commonest_names(domains: Sequence[str]) -> list[dict[str, Any]]:
    counted = UnknownName.objects.filter(domain__in=domains).values("domain", "name").annotate(answers=Count("pk"))
    return [dict(row) for row in counted.order_by("-answers", "name")[:_SHOWN]]


def _unknown(text: str, knowledge: Knowledge) -> Iterator[str]:
    for claim in parse_claims(normalise(text).normal):
        for name in names_in(claim.text):
            cited = f"《{name}" in claim.text  # Sources have a list of their own.
            if 1 < len(name) <= _LONGEST_NAME and not cited and not find_terms(name, knowledge, timezone.localdate()):
                yield name
