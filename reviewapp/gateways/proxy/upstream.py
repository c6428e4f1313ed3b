"""Calls to the upstream. Only the body is passed on: never the caller's key, nor any other header."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from reviewapp.gateways.models import Upstream
from reviewapp.gateways.proxy.events import gather
from reviewapp.outbound.client import Call, send
from reviewapp.outbound.replies import CallFailed, Cause, Reply
from reviewapp.turns import stepping_aside

Completion = dict[str, Any]

_MOST_BYTES = 50_000_000  # A stream spends some 300 on each token.
_ADVICE = ("retry-after", "retry-after-ms", "x-should-retry")
_FINAL = {"x-should-retry": "false"}  # The OpenAI clients otherwise try any 5xx twice more.


class UpstreamFailed(Exception):
    def __init__(self, status: int, error: Mapping[str, Any] | str, headers: Mapping[str, str] | None = None) -> None:
        self.status, self.headers = status, dict(headers or {})
        self.error = {"message": error, "type": "upstream_error"} if isinstance(error, str) else dict(error)


def upstream_for(domain: str) -> Upstream:
    if upstream := Upstream.objects.filter(domain__in=[domain, ""]).order_by("-domain").first():
        return upstream
    raise UpstreamFailed(
        503, f"No upstream is set for the domain {domain!r}. An admin sets one under Gateways.", _FINAL
    )


def complete(upstream: Upstream, request: Mapping[str, Any]) -> Completion:
    """One whole completion, whether or not it came as a stream. Raises UpstreamFailed."""
    reply = _call(upstream, "chat/completions", json.dumps(request).encode())
    try:
        completion = gather(reply.body) if "event-stream" in reply.headers.get("content-type", "") else reply.json()
        if error := completion.get("error"):
            raise UpstreamFailed(502, _relayed(error, upstream))
        if not all(isinstance(choice["message"].get("content"), str | list | None) for choice in completion["choices"]):
            raise TypeError("content that cannot be checked")
    except CallFailed, LookupError, TypeError, AttributeError, ValueError, RecursionError:
        raise UpstreamFailed(502, "The upstream's reply was cut off, or is not a chat completion.") from None
    return dict(completion)


def list_models(upstream: Upstream) -> bytes:
    return _call(upstream, "models").body


def _call(upstream: Upstream, route: str, body: bytes | None = None) -> Reply:
    address = urlsplit(upstream.url)
    url = address._replace(path=f"{address.path.rstrip('/').removesuffix('/chat/completions')}/{route}").geturl()
    try:
        secret = upstream.secret.reveal()
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {secret}"} if secret else {})
        with stepping_aside():
            reply = send(Call(url, upstream.seconds, "POST" if body else "GET", headers, body, _MOST_BYTES))
    except CallFailed as failure:
        raise UpstreamFailed(504 if failure.cause is Cause.TIMEOUT else 502, f"The upstream: {failure}") from None
    if not reply.ok:
        raise _refusal(reply, upstream)
    return reply


def _refusal(reply: Reply, upstream: Upstream) -> UpstreamFailed:
    said: Mapping[str, Any] | str = f"The upstream answered with status {reply.status}."
    if reply.status in (401, 403) or not 400 <= reply.status < 600:  # The caller's key is not at fault, but ours.
        return UpstreamFailed(502, f"{said} An admin should check its address and secret.", _FINAL)
    with suppress(CallFailed, AttributeError):
        body = reply.json()
        said = _relayed(body.get("error") or body.get("message") or said, upstream)
    return UpstreamFailed(reply.status, said, {name: reply.headers[name] for name in _ADVICE if name in reply.headers})


def _relayed(error: Any, upstream: Upstream) -> dict[str, Any]:
    """Its standard fields alone, since some servers attach the text that they had generated."""
    fields, secret = error if isinstance(error, dict) else {"message": error}, upstream.secret.reveal()
    words = {name: str(fields[name]) for name in ("message", "type", "param", "code") if fields.get(name) is not None}
    return {name: text.replace(secret, "…") if secret else text for name, text in words.items()}
