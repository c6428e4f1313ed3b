from functools import cached_property

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.roles import Role, Scope, overlap, reaches, roles_that_include


class UserManager(BaseUserManager["User"]):
    def with_role(self, role: Role, domain: str) -> models.QuerySet[User]:
        """Those who were granted exactly this role there."""
        return self.filter(is_active=True, grants__role=role, grants__domain__in=["", domain]).distinct()


class User(AbstractBaseUser):
    username = models.CharField(_("username"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    email = models.EmailField(_("email address"), blank=True)
    is_active = models.BooleanField(_("active"), default=True)
    must_change_password = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = "username"
    objects = UserManager()

    @property
    def person(self) -> User:
        return self

    @property
    def audit_name(self) -> str:
        return f"user:{self.username}"

    @cached_property
    def granted(self) -> list[tuple[str, str]]:
        """Pairs of role and domain."""
        return [(grant.role, grant.domain) for grant in self.grants.all()] if self.is_active else []

    def scope(self, *roles: Role) -> Scope:
        """The domains in which this person has one of the roles."""
        wanted = roles_that_include(*roles)
        domains = frozenset(domain for role, domain in self.granted if role in wanted)
        return None if "" in domains else domains

    def has_role(self, *roles: Role, domain: str | None = None) -> bool:
        return reaches(self.scope(*roles), domain)


class Grant(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="grants")
    role = models.CharField(max_length=16, choices=Role)
    domain = models.CharField(max_length=64, blank=True)  # Blank for every domain.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "role", "domain"], name="one_grant")]


class Key(models.Model):
    """With a user, a key acts as that person. Without, it can only submit, and read what it sent."""

    name = models.CharField(max_length=150)
    prefix = models.CharField(max_length=12)  # Enough of the secret to recognise it by.
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="keys")
    domains = models.JSONField(default=list, blank=True)  # Empty for every domain.
    rate = models.PositiveIntegerField(null=True, blank=True)  # Requests a minute, if not the install's default.
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def person(self) -> User | None:
        return self.user

    @property
    def audit_name(self) -> str:
        return f"{self.user.audit_name} key:{self.prefix}" if self.user else f"key:{self.prefix}"

    @property
    def submit_scope(self) -> Scope:
        return self.scope() if self.user else frozenset(self.domains) or None

    def scope(self, *roles: Role) -> Scope:
        return overlap(self.user.scope(*roles), frozenset(self.domains) or None) if self.user else frozenset()

    def has_role(self, *roles: Role, domain: str | None = None) -> bool:
        return reaches(self.scope(*roles), domain)


class LoginFailure(models.Model):
    """In the database, so that the limit on attempts holds across processes."""

    username_digest = models.CharField(max_length=64, db_index=True)  # People mistype passwords into this field.
    address_digest = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now)


Actor = User | Key
