from typing import Any

from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, PermissionDenied, Throttled
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from reviewapp.accounts.keys import find_key
from reviewapp.accounts.models import Key
from reviewapp.accounts.rates import rate_of, wait_for


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Key]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
        if scheme.lower() != "bearer" or not secret:
            raise NotAuthenticated("The API key is missing. Send it in the header `Authorization: Bearer KEY`.")
        key = find_key(secret.strip())
        if key is None:
            raise AuthenticationFailed("This API key is not known.")
        if key.revoked_at:
            raise AuthenticationFailed("This API key has been revoked.")
        if key.user and not key.user.is_active:
            raise AuthenticationFailed("This API key's user has been disabled.")
        return key.user or AnonymousUser(), key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasRole(BasePermission):
    """In some domain. Which rows the key reaches is for `visible_to` to say."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if view.roles and not view.key.has_role(*view.roles):
            raise PermissionDenied(f"This needs the key of a user whose role is {' or '.join(view.roles)}.")
        return True


class KeyRate(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if isinstance(key := request.auth, Key) and (wait := wait_for(key)):
            raise Throttled(wait, f"This key is past its limit of {rate_of(key):,} requests a minute.")
        return True
