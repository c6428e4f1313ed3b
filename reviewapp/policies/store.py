"""Each domain's policy in force, and the only way to change it."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from anchors.changes import Conflict
from anchors.snapshot import knowledge_for
from reviewapp.accounts.models import Actor
from reviewapp.audit.chain import record
from reviewapp.policies.models import PolicyVersion
from reviewapp.statements import select
from verification.knowledge.base import Knowledge
from verification.knowledge.rules import RuleKind
from verification.policy import Policy, default_policy


def policy_for(domain: str, knowledge: Knowledge | None = None) -> Policy:
    """With its gates, which are rows of knowledge. Pass the domain's knowledge if it is at hand."""
    return replace(settings_for(domain), gates=(knowledge or knowledge_for(domain)).rules.running(RuleKind.GATE))


def settings_for(domain: str) -> Policy:
    """Without its gates. It costs one small query, so a change reaches every process at once."""
    latest = select(PolicyVersion, "domain = %s ORDER BY number DESC LIMIT 1", domain)
    return _read(domain, latest[0].number, latest[0].created_at) if latest else _read(domain, 0, None)


@lru_cache(maxsize=256)
def _read(domain: str, number: int, created_at: datetime | None) -> Policy:
    """The time is part of the cache's key because a restored database may reuse a number."""
    settings = PolicyVersion.objects.get(domain=domain, number=number).settings if created_at else {}
    return replace(default_policy(domain).changed(settings), gates=(), version=number)


def change_policy(
    domain: str, settings: dict[str, Any], actor: Actor | None, reason: str = "", *, based_on: int | None = None
) -> Policy:
    """Replace the settings named. Raise ValueError for a bad one, and Conflict if `based_on` is no longer in force."""
    old = settings_for(domain)
    stale = Conflict(_("Somebody else has changed this policy meanwhile. Nothing was saved."))
    if based_on not in (None, old.version):
        raise stale
    before, after = old.to_json(), old.changed(settings).to_json()
    if changed := {name: [before[name], value] for name, value in after.items() if value != before[name]}:
        author = actor.audit_name if actor else ""
        version = PolicyVersion(domain=domain, number=old.version + 1, settings=after, author=author, reason=reason)
        try:
            with transaction.atomic():
                version.save()
                details = {"version": version.number, "reason": reason, "changed": changed}
                record(actor, "policy.changed", version, domain=domain, details=details)
        except IntegrityError:
            raise stale from None
    return settings_for(domain)
