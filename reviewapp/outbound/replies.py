"""What a call ends in."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _


class Cause(StrEnum):
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    TOO_LARGE = "too_large"
    MALFORMED = "malformed"
    STATUS = "status"
    THROTTLED = "throttled"  # By our own token bucket.
    BREAKER_OPEN = "breaker_open"
    SECRET = "secret"


class CallFailed(Exception):
    """Its message is for an admin. It never holds an address, a secret or any words of the reply."""

    def __init__(self, cause: Cause, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(cause, status, retry_after)
        self.cause, self.status, self.retry_after = cause, status, retry_after

    def __str__(self) -> str:
        return {
            Cause.TIMEOUT: _("The server did not answer in time."),
            Cause.UNREACHABLE: _("The server could not be reached, or the connection broke."),
            Cause.TOO_LARGE: _("The reply was too large."),
            Cause.MALFORMED: _("The reply was not in the expected form."),
            Cause.STATUS: _("The server answered with status %(status)s.") % {"status": self.status},
            Cause.THROTTLED: _("The limit on calls was reached."),
            Cause.BREAKER_OPEN: _("Calls are paused because the server keeps failing."),
            Cause.SECRET: _("The stored secret cannot be read with this install's key. Enter it again."),
        }[self.cause]


@dataclass(frozen=True, slots=True)
class Head:
    status: int
    headers: Mapping[str, str]  # Blind to case.

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> float | None:
        """In seconds, whether the server gave those or a date."""
        written = self.headers.get("retry-after", "").strip()
        if written.isdecimal():
            return float(written[:9])
        try:
            when = parsedate_to_datetime(written)
        except ValueError, OverflowError:
            return None
        return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())

    def require_ok(self) -> None:
        if not self.ok:
            raise CallFailed(Cause.STATUS, self.status, self.retry_after)


@dataclass(frozen=True, slots=True)
class Reply(Head):
    body: bytes

    def json(self, **options: Any) -> Any:
        try:
            return json.loads(self.body, **options)
        except ValueError, RecursionError:
            raise CallFailed(Cause.MALFORMED) from None
