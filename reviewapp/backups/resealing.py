from contextlib import suppress

from django.conf import settings

from reviewapp.backups.tables import tables
from reviewapp.outbound.replies import CallFailed
from reviewapp.outbound.secrets import Secret, SecretField


def reseal_secrets(former_key: str | None) -> int:
    """Encrypt every stored secret with this install's key. Give the number that neither key opens."""
    unreadable = 0
    for table in tables():
        rows = table.model._base_manager
        for name in (field.name for field in table.fields if isinstance(field, SecretField)):
            for pk, secret in list(rows.values_list("pk", name)):
                if (words := _opened(secret, former_key or settings.SECRET_KEY)) is None:
                    unreadable += 1
                else:
                    rows.filter(pk=pk).update(**{name: Secret.of(words)})
    return unreadable


def _opened(secret: Secret, key: str) -> str | None:
    with suppress(CallFailed):
        return secret.reveal(key)
    return None
