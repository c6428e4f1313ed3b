"""Small records that all processes read and change in turn: in Redis if there is one, else in files."""

import fcntl
import json
import logging
import os
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from django.conf import settings

logger = logging.getLogger(__name__)

State = dict[str, Any]

_KEPT_SECONDS = 7 * 24 * 3600
_PAUSE_SECONDS = 5
_redis_paused_until = 0.0


def update[T](name: str, change: Callable[[State], T]) -> T:
    """`change` alters the record in place, and may be run more than once. While Redis is down, files stand in."""
    global _redis_paused_until
    if settings.REDIS_URL and time.monotonic() >= _redis_paused_until:
        from redis import RedisError

        try:
            return _in_redis(f"anchorwatch:outbound:{name}", change)
        except RedisError as error:
            _redis_paused_until = time.monotonic() + _PAUSE_SECONDS
            logger.warning("Redis cannot be reached (%s); limits hold for each machine alone", type(error).__name__)
    return _in_file(name, change)


def _changed[T](stored: bytes | None, change: Callable[[State], T]) -> tuple[T, bytes]:
    try:
        state = json.loads(stored or "{}")
    except ValueError:  # A process was killed as it wrote.
        state = {}
    return change(state), json.dumps(state).encode()


def _in_file[T](name: str, change: Callable[[State], T]) -> T:
    folder = settings.DATA_DIR / "outbound"
    folder.mkdir(exist_ok=True)
    with os.fdopen(os.open(folder / name, os.O_RDWR | os.O_CREAT, 0o600), "r+b", 0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        stored = file.read()
        outcome, written = _changed(stored, change)
        if written != stored.rstrip():
            os.pwrite(file.fileno(), written.ljust(len(stored)), 0)
        return outcome


def _in_redis[T](key: str, change: Callable[[State], T]) -> T:
    def attempt(pipeline: Any) -> T:
        stored = pipeline.get(key)
        outcome, written = _changed(stored, change)
        pipeline.multi()
        if written != stored:
            pipeline.set(key, written, ex=_KEPT_SECONDS)
        return outcome

    outcome: T = _redis(settings.REDIS_URL).transaction(attempt, key, value_from_callable=True)
    return outcome


@cache
def _redis(url: str) -> Any:
    from redis import Redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    address = url.replace("redis+socket://", "unix://", 1)
    return Redis.from_url(address, socket_timeout=0.2, socket_connect_timeout=0.2, retry=Retry(NoBackoff(), 0))
