from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from reviewapp.accounts.models import LoginFailure, User

ATTEMPTS = 10
ATTEMPTS_FROM_ONE_ADDRESS = 100
WINDOW = timedelta(minutes=5)


class LimitedBackend(ModelBackend):
    """After too many wrong passwords for one name, or from one address, not even the right one is tried."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **extra: Any
    ) -> User | None:
        if username is None or is_locked(username, request):
            raise PermissionDenied
        # Counted before the slow hash, so that attempts made at once cannot all slip under the limit.
        LoginFailure.objects.create(username_digest=_digest(username), address_digest=_digest(_address(request)))
        user = super().authenticate(request, username, password, **extra)
        if user:
            forget_failures(username)
        return user


def is_locked(username: str, request: HttpRequest | None = None) -> bool:
    recent = {"at__gt": timezone.now() - WINDOW}
    from_there = LoginFailure.objects.filter(address_digest=_digest(_address(request)), **recent)
    return _failures(username).filter(**recent).count() >= ATTEMPTS or from_there.count() >= ATTEMPTS_FROM_ONE_ADDRESS


def forget_failures(username: str) -> None:
    _failures(username).delete()


def _failures(username: str) -> QuerySet[LoginFailure]:
    return LoginFailure.objects.filter(username_digest=_digest(username))


def _address(request: HttpRequest | None) -> str:
    """Behind the proxy that ends TLS, the last forwarded address is the proxy's word. The others are the caller's."""
    sent = request.META if request else {}
    forwarded = sent.get("HTTP_X_FORWARDED_FOR", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return str(forwarded.rpartition(",")[2].strip() or sent.get("REMOTE_ADDR", ""))


def _digest(text: str) -> str:
    return salted_hmac("login", text, algorithm="sha256").hexdigest()
