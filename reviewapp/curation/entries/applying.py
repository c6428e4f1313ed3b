from collections.abc import Callable

from django.contrib import messages
from django.utils.translation import gettext as _

from anchors.changes import ChangeSet, Conflict
from reviewapp.accounts.roles import Role
from reviewapp.curation.applying import apply_changes
from reviewapp.pages.access import PageRequest, require


def apply_and_tell(request: PageRequest, make: Callable[[], ChangeSet], reason: str) -> bool:
    """Apply a change if it stays within the curator's domains, and say what came of it."""
    try:
        changes = make()
        for domain in changes.domains:
            require(request.user, Role.CURATOR, domain=domain)
        applied = apply_changes(changes, request.user, reason)
    except Conflict as conflict:
        messages.error(request, str(conflict))
        return False
    messages.success(request, _("Saved. It applies from the next answer on.") if applied else _("Nothing has changed."))
    return True
