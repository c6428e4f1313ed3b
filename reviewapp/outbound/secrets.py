"""Secrets that must be used again, so cannot be hashed. They are stored encrypted, and no page shows them."""

import base64
from dataclasses import dataclass
from secrets import token_bytes
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac

from reviewapp.outbound.replies import CallFailed, Cause


@dataclass(frozen=True, slots=True, repr=False)
class Secret:
    """Only `reveal` gives the words, so a template, a log or an audit entry cannot show them by accident."""

    sealed: str = ""

    @classmethod
    def of(cls, words: str) -> Secret:
        return cls(_cipher().encrypt(words.encode()).decode() if words else "")

    def reveal(self, *former_keys: str) -> str:
        """Raise CallFailed if it was sealed with another install's key."""
        try:
            return _cipher(*former_keys).decrypt(self.sealed).decode() if self else ""
        except InvalidToken:
            raise CallFailed(Cause.SECRET) from None

    reveal.alters_data = True  # type: ignore[attr-defined]  # Templates refuse to call it.

    def __bool__(self) -> bool:
        return bool(self.sealed)

    def __repr__(self) -> str:
        return "••••••••" if self else ""


class SecretField(models.Field[Secret, Secret]):
    """Holds a Secret. ModelForms leave it out; `forms.ConnectionForm` edits it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options.update(editable=False, blank=True, default=Secret)
        super().__init__(*arguments, **options)

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str, *_: object) -> Secret:
        return Secret(value)

    def get_prep_value(self, value: object) -> str:
        assert isinstance(value, Secret)
        return value.sealed


def new_signing_secret() -> str:
    """As Standard Webhooks write one."""
    return f"whsec_{base64.b64encode(token_bytes(32)).decode()}"


def _cipher(*former_keys: str) -> MultiFernet:
    keys = (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS, *former_keys)
    derived = (salted_hmac("stored secrets", "", key, algorithm="sha256").digest() for key in keys)
    return MultiFernet(Fernet(base64.urlsafe_b64encode(key)) for key in derived)
