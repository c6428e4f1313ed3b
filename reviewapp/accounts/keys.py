from collections.abc import Sequence
from hashlib import sha256

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from reviewapp.accounts.models import Actor, Key, User
from reviewapp.audit.chain import record
from reviewapp.statements import select


@transaction.atomic
def create_key(
    name: str,
    user: User | None = None,
    domains: Sequence[str] = (),
    rate: int | None = None,
    *,
    by: Actor | None = None,
) -> tuple[Key, str]:
    """The new key and its secret, which is never shown again. No domains means all."""
    secret = f"aw_{get_random_string(48)}"
    key = Key(name=name, user=user, domains=sorted(set(domains)), prefix=secret[:11], digest=_digest(secret))
    key.rate = rate
    key.full_clean()
    key.save()
    details = {"name": name, "prefix": key.prefix, "user": user and user.username, "domains": key.domains or "all"}
    record(by, "key.created", key, details=details | {"rate": rate})
    return key, secret


@transaction.atomic
def revoke_key(key: Key, *, by: Actor | None = None) -> None:
    if key.revoked_at is None:
        key.revoked_at = timezone.now()
        key.save(update_fields=["revoked_at"])
        record(by, "key.revoked", key, details={"name": key.name, "prefix": key.prefix})


def find_key(secret: str) -> Key | None:
    return next(iter(select(Key, "digest = %s", _digest(secret))), None)


def _digest(secret: str) -> str:
    """A secret this long cannot be guessed, so a fast hash is enough."""
    return sha256(secret.encode()).hexdigest()
