from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from reviewapp.accounts.models import LoginFailure, User

ATTEMPTS = 10
WINDOW = timedelta(minutes=5)


class LimitedBackend(ModelBackend):
    """After ten wrong passwords for one name in five minutes, not even the right one is tried."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **extra: Any
    ) -> User | None:
        if username is None or is_locked(username):
            raise PermissionDenied
        # Counted before the slow hash, so that attempts made at once cannot all slip under the limit.
        LoginFailure.objects.create(username_digest=_digest(username))
        user = super().authenticate(request, username, password, **extra)
        if user:
            forget_failures(username)
        return user


def is_locked(username: str) -> bool:
    return _failures(username).filter(at__gt=timezone.now() - WINDOW).count() >= ATTEMPTS


def forget_failures(username: str) -> None:
    _failures(username).delete()


def _failures(username: str) -> QuerySet[LoginFailure]:
    return LoginFailure.objects.filter(username_digest=_digest(username))


def _digest(username: str) -> str:
    return salted_hmac("login", username, algorithm="sha256").hexdigest()
