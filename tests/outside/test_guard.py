import os
import socket
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from uuid import uuid4

import pytest

from reviewapp.outbound import shared
from reviewapp.outbound.guard import Guard, Limits
from reviewapp.outbound.replies import CallFailed, Cause

SLOW = CallFailed(Cause.TIMEOUT)


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture(params=["files", "redis"])
def guard(request, settings):
    if request.param == "redis" and not os.environ.get("REDIS_URL"):
        pytest.skip("needs REDIS_URL")
    settings.REDIS_URL = os.environ["REDIS_URL"] if request.param == "redis" else ""
    return Guard(uuid4().hex, Limits(), Clock())


def attempt(guard, failure=None):
    try:
        guard.admit(0.3)
    except CallFailed as refusal:
        return refusal.cause
    return guard.record(failure)


def traffic(guard, seconds, rate, failure=None):
    for _ in range(seconds * rate):
        guard.clock.now += 1 / rate
        attempt(guard, failure)
    return guard.health().state


def test_the_bucket_allows_a_burst_and_then_its_rate(guard):
    assert [attempt(guard) for _ in range(101)] == [None] * 100 + [Cause.THROTTLED]
    guard.clock.now += 1
    assert [attempt(guard) for _ in range(46)] == [None] * 45 + [Cause.THROTTLED]


def test_processes_draw_on_one_bucket(guard):
    with ProcessPoolExecutor(3, get_context("fork")) as pool:
        assert list(pool.map(attempt, [guard] * 150, chunksize=10)).count(None) == 100


@pytest.mark.parametrize("calm_rate", [0, 1, 20])
def test_a_brief_slow_spell_at_peak_load_does_not_open_the_breaker(guard, calm_rate):
    traffic(guard, 50, calm_rate)
    assert traffic(guard, 8, 45, SLOW) == "closed"
    assert guard.health().failures == 360


def test_a_source_that_dies_opens_it_once_four_fifths_of_the_minute_have_failed(guard):
    traffic(guard, 60, 2)
    assert traffic(guard, 46, 2, SLOW) == "closed"
    assert traffic(guard, 4, 2, SLOW) == "open"
    assert attempt(guard) is Cause.BREAKER_OPEN


def test_probes_go_one_at_a_time_and_three_good_ones_close_it(guard):
    assert traffic(guard, 12, 1, SLOW) == "open"
    guard.clock.now += 15
    guard.admit(0.3)
    assert attempt(guard) is Cause.BREAKER_OPEN
    guard.record(SLOW)
    assert guard.health().state == "open"
    guard.clock.now += 15
    assert [traffic(guard, 1, 1) for _ in range(3)] == ["half_open", "half_open", "closed"]
    assert traffic(guard, 1, 1, SLOW) == "closed"


def test_a_server_that_asks_for_a_pause_gets_it(guard):
    attempt(guard, CallFailed(Cause.STATUS, 429, retry_after=30))
    guard.clock.now += 29
    assert attempt(guard) is Cause.THROTTLED
    guard.clock.now += 2
    assert attempt(guard) is None


def test_with_redis_frozen_the_limits_still_hold(settings, monkeypatch):
    monkeypatch.setattr(shared, "_redis_paused_until", 0.0)
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        settings.REDIS_URL = f"redis://127.0.0.1:{frozen.getsockname()[1]}"
        guard = Guard("frozen", Limits(burst=2), Clock())
        assert [attempt(guard) for _ in range(3)] == [None, None, Cause.THROTTLED]
