from django.db import models
from django.utils.translation import gettext_lazy as _

Scope = frozenset[str] | None  # Names of domains; None stands for all of them, future ones included.


class Role(models.TextChoices):
    REVIEWER = "reviewer", _("Reviewer")
    SENIOR = "senior", _("Senior reviewer")
    CURATOR = "curator", _("Curator")
    AUDITOR = "auditor", _("Auditor")
    ADMIN = "admin", _("Admin")


def roles_that_include(*roles: Role) -> set[Role]:
    """An admin can do all that the others can, and a senior all that a reviewer can. No role named means any."""
    wanted = {*(roles or Role), Role.ADMIN}
    return wanted | {Role.SENIOR} if Role.REVIEWER in wanted else wanted


def overlap(first: Scope, second: Scope) -> Scope:
    if first is None or second is None:
        return second if first is None else first
    return first & second


def reaches(scope: Scope, domain: str | None) -> bool:
    """With no domain named, whether the scope holds any at all."""
    return scope is None or (bool(scope) if domain is None else domain in scope)
