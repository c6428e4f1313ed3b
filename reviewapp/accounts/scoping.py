from typing import ClassVar, Self, TypeVar

from django.db import models

from reviewapp.accounts.models import Actor
from reviewapp.accounts.roles import Role

Row = TypeVar("Row", bound=models.Model)


class ScopedQuerySet(models.QuerySet[Row]):
    """Rows that belong to a domain. Every page, search, export and route starts from `visible_to`."""

    domain_path: ClassVar[str] = "domain"  # The lookup that gives a row's domain name.

    def visible_to(self, actor: Actor, *roles: Role) -> Self:
        """The rows of the domains in which the actor has one of the roles, or any role if none is named."""
        scope = actor.scope(*roles)
        return self.all() if scope is None else self.filter(**{f"{self.domain_path}__in": sorted(scope)})
