from collections.abc import Callable

from anchors.changes import ChangeSet
from anchors.models import Revision
from reviewapp.accounts.models import User
from reviewapp.audit.chain import record


def apply_changes(
    changes: ChangeSet, user: User | None, reason: str = "", action: str = "knowledge.changed"
) -> Revision | None:
    """Apply a ChangeSet together with its audit entries."""
    return changes.apply(user, reason, then=auditor(user, action))


def auditor(user: User | None, action: str) -> Callable[[Revision], None]:
    """Writes one entry for each domain that a revision touches."""

    def audit(revision: Revision) -> None:
        details = {"reason": revision.reason, "counts": revision.counts}
        for domain in revision.domains:
            record(user, action, revision, domain=domain, details=details)

    return audit
