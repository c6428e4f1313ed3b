from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils.crypto import get_random_string

from reviewapp.accounts.models import Actor, Grant, User
from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record

_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"


@transaction.atomic
def create_user(
    username: str, roles: Iterable[Role], domains: Sequence[str] = (), *, by: Actor | None = None
) -> tuple[User, str]:
    """The new user and their one-time password. No domains means all. Raise ValidationError for a bad name."""
    user = User(username=username)
    password = _set_one_time_password(user)
    user.full_clean()
    user.save()
    record(by, "user.created", user, details={"username": user.username})
    set_roles(user, roles, domains, by=by)
    return user, password


@transaction.atomic
def set_roles(user: User, roles: Iterable[Role], domains: Sequence[str] = (), *, by: Actor | None = None) -> None:
    names = sorted({str(role) for role in roles})
    user.grants.all().delete()
    Grant.objects.bulk_create(Grant(user=user, role=r, domain=d) for r in names for d in set(domains) or [""])
    vars(user).pop("granted", None)
    record(by, "user.roles_set", user, details={"roles": names, "domains": sorted(set(domains)) or "all"})


@transaction.atomic
def reset_password(user: User, *, by: Actor | None = None) -> str:
    password = _set_one_time_password(user)
    user.save(update_fields=["password", "must_change_password"])
    record(by, "user.password_reset", user)
    return password


@transaction.atomic
def set_active(user: User, *, active: bool, by: Actor | None = None) -> None:
    """A user who is not active cannot log in, and their keys stop working."""
    user.is_active = active
    user.save(update_fields=["is_active"])
    record(by, "user.enabled" if active else "user.disabled", user)


def _set_one_time_password(user: User) -> str:
    password = get_random_string(20, _UNMISTAKABLE)
    user.set_password(password)
    user.must_change_password = True
    return password
