"""The sources that answers have cited and the library lacks. Read from findings, so erasure takes them too."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import F, TextField
from django.db.models.functions import Substr
from django.utils import timezone

from anchors.snapshot import snapshot
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.submissions.models import FindingRow
from verification.findings import Kind
from verification.knowledge.catalogue import title_key
from verification.references.sources import lacking_title

_MOST_FINDINGS = 5_000


@dataclass(slots=True)
class Missing:
    domain: str
    name: str
    last_cited: datetime
    example: UUID
    answers: set[UUID]


def missing_sources(user: User) -> list[Missing]:
    """The most cited first, among the latest findings. One that has been imported or marked since is left out."""
    findings = FindingRow.objects.filter(kind=Kind.UNKNOWN_SOURCE, run__submission__text__isnull=False)
    words = Substr("run__submission__text__response", F("start") + 1, F("end") - F("start"), output_field=TextField())
    rows = within_scope(findings, user, Role.CURATOR, path="run__submission__domain").order_by("-pk")
    names: dict[tuple[str, str], str | None] = {}
    found: dict[tuple[str, str], Missing] = {}
    fields = ("run__submission__domain", "run__created_at", "run__submission")
    for cited, domain, time, answer in rows.values_list(words, *fields)[:_MOST_FINDINGS]:
        if (domain, cited) not in names:
            names[domain, cited] = lacking_title(cited, snapshot(domain).knowledge, timezone.localdate())
        if name := names[domain, cited]:
            found.setdefault((domain, title_key(name)), Missing(domain, name, time, answer, set())).answers.add(answer)
    return sorted(found.values(), key=lambda source: -len(source.answers))
