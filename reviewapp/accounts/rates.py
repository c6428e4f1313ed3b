"""Each key has a bucket that holds a minute of requests and refills steadily, shared by every process."""

import threading
import time
from collections import Counter
from functools import partial

from django.conf import settings

from reviewapp.accounts.models import Key
from reviewapp.outbound.shared import State, update

_SHARE = 1000  # A process draws this fraction of a bucket at a time, so that few requests wait for the shared record.

_drawn: Counter[str] = Counter()
_lock = threading.Lock()


def rate_of(key: Key) -> int:
    """Requests a minute."""
    return key.rate or settings.KEY_RATE


def wait_for(key: Key) -> float:
    """Count one request, and give 0. Past the key's rate, give the seconds until it may send another."""
    rate = rate_of(key)
    with _lock:
        if not _drawn[key.prefix]:
            _drawn[key.prefix] = update(f"key-{key.prefix}", partial(_draw, rate))
        if not _drawn[key.prefix]:
            return 60 / rate
        _drawn[key.prefix] -= 1
    return 0


def _draw(rate: int, state: State) -> int:
    now = time.time()
    tokens, counted_at = state.get("bucket", (rate, now))
    tokens = min(rate, tokens + max(0, now - counted_at) * rate / 60)
    drawn = int(min(tokens, max(1, rate // _SHARE)))
    state["bucket"] = tokens - drawn, now
    return drawn
