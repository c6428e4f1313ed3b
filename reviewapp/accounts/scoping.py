from typing import Any, ClassVar, Self

from django.db import models

from reviewapp.accounts.models import Actor
from reviewapp.accounts.roles import Role


class ScopedQuerySet[Row: models.Model](models.QuerySet[Row]):
    """Rows that belong to a domain. Every page, search, export and route starts from `visible_to`."""

    domain_path: ClassVar[str] = "domain"  # The lookup that gives a row's domain name.

    def visible_to(self, actor: Actor, *roles: Role) -> Self:
        """The rows of the domains in which the actor has one of the roles, or any role if none is named."""
        return within_scope(self, actor, *roles, path=self.domain_path)


def within_scope[Rows: models.QuerySet[Any]](rows: Rows, actor: Actor, *roles: Role, path: str = "domain") -> Rows:
    """`visible_to`, for the models of apps that know nothing of people."""
    scope = actor.scope(*roles)
    return rows.all() if scope is None else rows.filter(**{f"{path}__in": sorted(scope)})
