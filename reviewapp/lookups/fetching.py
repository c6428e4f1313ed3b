"""The calls themselves: all at once, through the cache, the token bucket and the breaker."""

import base64
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlencode

from django.utils import timezone

from reviewapp.lookups.models import Cached, Lookup
from reviewapp.lookups.reading import Row, rows_of
from reviewapp.lookups.triggers import Need
from reviewapp.outbound.client import Call, start
from reviewapp.outbound.replies import CallFailed, Cause, Reply

PATIENT_SECONDS = 10  # The timeout is for those who wait. A job, which nobody waits on, allows this long.
_MOST_CALLS, _MOST_PATIENT_CALLS = 25, 500
_LEAST_SECONDS = 0.005
_MOST_BYTES = 5_000_000


@dataclass(frozen=True, slots=True)
class Found:
    need: Need
    rows: Sequence[Row] = ()
    cached_at: datetime | None = None  # None if the rows have just arrived, or there are none to be had.
    failure: CallFailed | None = None

    @property
    def age(self) -> timedelta:
        return timezone.now() - self.cached_at if self.cached_at else timedelta()

    @property
    def is_fresh(self) -> bool:
        return bool(self.cached_at) and self.age.total_seconds() < self.need.lookup.fresh_seconds


class _Begun(NamedTuple):
    reply: Future[Reply]
    hurried: bool


def look_up(needs: Sequence[Need], deadline: float | None) -> list[Found]:
    stored = Cached.objects.in_bulk([need.key for need in needs])
    known = [_recalled(need, stored.get(need.key)) for need in needs]
    fresh = {found.need.key: found for found in known if found.is_fresh}
    return [*fresh.values(), *refreshed([found for found in known if found.need.key not in fresh], deadline)]


def refreshed(earlier: Sequence[Found], deadline: float | None) -> list[Found]:
    """Ask the sources. Where one fails, what was known stays, marked with the failure."""
    most = _MOST_CALLS if deadline else _MOST_PATIENT_CALLS
    calls = [_begin(found.need, deadline) for found in earlier[:most]]
    calls += [CallFailed(Cause.THROTTLED)] * len(earlier[most:])
    results = [_finish(found, call) for found, call in zip(earlier, calls, strict=True)]
    _remember([found for found in results if not found.failure])
    return results


def call_for(need: Need, seconds: float) -> Call:
    lookup, url, headers = need.lookup, need.url, {"Accept": "application/json"}
    if secret := lookup.secret.reveal():
        match lookup.auth:
            case Lookup.Auth.PARAMETER:
                url += ("&" if "?" in url else "?") + urlencode({lookup.auth_name: secret})
            case Lookup.Auth.HEADER:
                headers[lookup.auth_name] = secret
            case Lookup.Auth.BASIC:
                pair = secret if ":" in secret else f"{secret}:"
                headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
            case _:
                headers["Authorization"] = f"Bearer {secret}"
    return Call(url, seconds, headers=headers, most_bytes=_MOST_BYTES)


def _recalled(need: Need, cached: Cached | None) -> Found:
    usable = cached and timezone.now() - cached.fetched_at < need.lookup.kept_for
    return Found(need, cached.rows, cached.fetched_at) if cached and usable else Found(need)


def _begin(need: Need, deadline: float | None) -> _Begun | CallFailed:
    """Half of what is left of a request's deadline stays for the checks."""
    timeout = need.lookup.timeout_ms / 1000
    seconds = min(timeout, (deadline - time.monotonic()) / 2) if deadline else max(timeout, PATIENT_SECONDS)
    try:
        if seconds < _LEAST_SECONDS:
            raise CallFailed(Cause.TIMEOUT)
        call = call_for(need, seconds)
        need.lookup.guard.admit(seconds, patience=0 if deadline else PATIENT_SECONDS)
    except CallFailed as refusal:
        return refusal
    return _Begun(start(call), hurried=seconds < timeout)


def _finish(earlier: Found, call: _Begun | CallFailed) -> Found:
    if isinstance(call, CallFailed):
        return replace(earlier, failure=call)
    try:
        found = Found(earlier.need, rows_of(call.reply.result(), earlier.need))
    except CallFailed as failure:
        found = replace(earlier, failure=failure)
    earlier.need.lookup.guard.record(found.failure, hurried=call.hurried)
    return found


def _remember(results: Sequence[Found]) -> None:
    now = timezone.now()
    rows = {
        need.key: Cached(key=need.key, lookup_id=need.lookup.pk, user_id=need.user_id, rows=rows, fetched_at=now)
        for need, rows in ((found.need, found.rows) for found in results)
        if need.lookup.kept_for
    }
    ordered = [rows[key] for key in sorted(rows)]  # So that two writers cannot deadlock.
    Cached.objects.bulk_create(
        ordered, update_conflicts=True, update_fields=["rows", "fetched_at"], unique_fields=["key"]
    )
