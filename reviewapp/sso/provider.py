"""The authorisation code flow, with PKCE. Authlib checks the state, and the token's signature, nonce and dates."""

from collections.abc import Mapping
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from joserfc.errors import JoseError
from requests import RequestException

FAILURES = (AuthlibBaseError, JoseError, RequestException, KeyError, ValueError)


def redirect_to_provider(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = _client().authorize_redirect(request, request.build_absolute_uri(reverse("sso_callback")))
    return response


def claims_of(request: HttpRequest) -> Mapping[str, Any]:
    """Of the person whom the provider has sent back. Raises one of FAILURES."""
    client = _client()
    required = {
        "iss": {"essential": True, "values": [settings.OIDC_ISSUER, f"{settings.OIDC_ISSUER}/"]},
        "aud": {"essential": True, "values": [settings.OIDC_CLIENT_ID]},
    }
    token = client.authorize_access_token(request, claims_options=required)
    claims = dict(token["userinfo"])
    if "email_verified" not in claims and "userinfo_endpoint" in client.server_metadata:
        more = client.userinfo(token=token)
        claims |= more if more["sub"] == claims["sub"] else {}
    return claims


def _client() -> Any:
    return OAuth().register(
        "sso",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET or None,
        server_metadata_url=f"{settings.OIDC_ISSUER}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "default_timeout": 10},
    )
