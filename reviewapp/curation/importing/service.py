from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from anchors.changes import ChangeSet
from anchors.documents.extract import Extract
from anchors.plans import Plan, Progress, plan_import
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.curation.applying import apply_changes
from reviewapp.curation.importing.embedding import embed_later

_EXAMPLES = 100
_READING = 0.8  # Its share of the progress shown.


def import_paths(
    paths: Sequence[Path],
    domain: str | None,
    user: User | None,
    *,
    dry_run: bool = False,
    progress: Progress = lambda _: None,
    extracts: Mapping[str, Extract] | None = None,
) -> Plan:
    """All or nothing. Raise Refused for bad files, and Conflict if somebody changed the same rows meanwhile."""
    scope = user.scope(Role.CURATOR) if user else None
    plan = plan_import(paths, domain, scope, lambda done: progress(_READING * done), extracts or {})
    if not dry_run:
        plan.store_documents()
        apply_changes(plan.changes, user, ", ".join(path.name for path in paths), "knowledge.imported")
        embed_later([document.digest for document in plan.documents if not document.vectors])
    return plan


def summary(plan: Plan) -> dict[str, Any]:
    return summary_of_changes(plan.changes) | {"notes": [str(note) for note in plan.notes]}


def summary_of_changes(changes: ChangeSet) -> dict[str, Any]:
    """Its examples begin with what would be lost."""
    examples = [
        {
            "noun": change.entry.noun(),
            "action": change.action,
            "entry": str(change.entry),
            "fields": [[name, str(old or ""), str(new or "")] for name, (old, new) in change.fields().items()]
            if change.action == "changed"
            else [],
        }
        for change in sorted(changes.changes, key=lambda change: change.action, reverse=True)[:_EXAMPLES]
    ]
    return {"counts": changes.counts, "unchanged": changes.unchanged, "examples": examples}
