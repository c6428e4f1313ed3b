from anchors.changes import ChangeSet
from anchors.models import Revision
from reviewapp.accounts.models import User
from reviewapp.audit.chain import record


def apply_changes(
    changes: ChangeSet, user: User | None, reason: str = "", action: str = "knowledge.changed"
) -> Revision | None:
    """Apply a ChangeSet together with its audit entry, one for each domain that it touches."""

    def audit(revision: Revision) -> None:
        for domain in revision.domains:
            record(user, action, revision, domain=domain, details={"reason": reason, "counts": revision.counts})

    return changes.apply(user, reason, then=audit)
