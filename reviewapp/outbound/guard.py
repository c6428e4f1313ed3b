"""A token bucket and a circuit breaker in front of one server, shared by every process."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from reviewapp.outbound.replies import CallFailed, Cause
from reviewapp.outbound.shared import State, update

_SLOTS = 60  # That a window is counted in.
_LONGEST_PAUSE = 3600
_LONGEST_WAIT = 1  # Seconds. A longer one is the server's Retry-After, which no worker should sleep through.


@dataclass(frozen=True, slots=True)
class Limits:
    rate: float = 45  # Calls a second.
    burst: int = 100
    failure_share: float = 0.8
    window: float = 60  # Seconds.
    least_calls: int = 10
    cooldown: float = 15  # Seconds from opening to the first probe.
    probes: int = 3  # That must succeed, one after another, to close it.


@dataclass(frozen=True, slots=True)
class Health:
    state: Literal["closed", "open", "half_open"]
    calls: int  # This and the next are of the last window.
    failures: int
    total_calls: int
    total_failures: int
    total_refused: int  # Never made, because of the bucket or the breaker.
    last_failure: CallFailed | None
    last_failure_at: float | None


@dataclass(frozen=True, slots=True)
class Guard:
    """Call `admit`, make the call, then `record` how it went."""

    name: str  # Becomes a file's name, as in "lookup-7".
    limits: Limits = Limits()
    clock: Callable[[], float] = time.time

    def admit(self, seconds: float, patience: float = 0) -> None:
        """For a call of at most `seconds`. Raise CallFailed if it may not be made, or its turn is past `patience`."""
        limit = time.monotonic() + patience
        while refusal := update(self.name, lambda state: self._admit(state, self.clock(), seconds)):
            wait = refusal.retry_after or 0
            if refusal.cause is not Cause.THROTTLED or wait > _LONGEST_WAIT or time.monotonic() + wait >= limit:
                raise refusal
            time.sleep(wait)

    def record(self, failure: CallFailed | None = None, *, hurried: bool = False) -> None:
        """A `hurried` call had less than the server's usual time, so its timeout is not held against the server."""
        if not (hurried and failure and failure.cause is Cause.TIMEOUT):
            update(self.name, lambda state: self._record(state, self.clock(), failure))

    def reset(self) -> None:
        update(self.name, State.clear)

    def health(self) -> Health:
        state, now = update(self.name, State.copy), self.clock()
        slots, last = self._recent(state, now), state.get("last_failure")
        return Health(
            "closed" if "open_until" not in state else "open" if now < state["open_until"] else "half_open",
            sum(calls for _, calls, _ in slots),
            sum(failures for _, _, failures in slots),
            state.get("calls", 0),
            state.get("failures", 0),
            state.get("refused", 0),
            last and CallFailed(Cause(last[0]), last[1]),
            last and last[2],
        )

    def _admit(self, state: State, now: float, seconds: float) -> CallFailed | None:
        limits = self.limits
        tokens, counted_at = state.get("bucket", (limits.burst, now))
        tokens = min(limits.burst, tokens + max(0, now - counted_at) * limits.rate)
        closed_to_calls = max(state.get("open_until", 0), state.get("probing_until", 0)) - now
        throttled = max(state.get("paused_until", 0) - now, (1 - tokens) / limits.rate)
        for cause, wait in (Cause.BREAKER_OPEN, closed_to_calls), (Cause.THROTTLED, throttled):
            if wait > 0:
                state["refused"] = state.get("refused", 0) + 1
                return CallFailed(cause, retry_after=wait)
        state["bucket"] = tokens - 1, now
        if "open_until" in state:
            state["probing_until"] = now + seconds + 1  # It lapses, in case the process that probes is killed.
        return None

    def _record(self, state: State, now: float, failure: CallFailed | None) -> None:
        state["calls"] = state.get("calls", 0) + 1
        if failure:
            state["failures"] = state.get("failures", 0) + 1
            state["last_failure"] = failure.cause, failure.status, now
            if failure.retry_after:
                state["paused_until"] = now + min(failure.retry_after, _LONGEST_PAUSE)
        if "open_until" not in state:
            self._count(state, now, failed=bool(failure))
        elif state.pop("probing_until", None):
            state["passed"] = 0 if failure else state.get("passed", 0) + 1
            if failure:
                state["open_until"] = now + self.limits.cooldown
            elif state["passed"] >= self.limits.probes:
                del state["open_until"], state["passed"], state["slots"]

    def _count(self, state: State, now: float, *, failed: bool) -> None:
        slots = state["slots"] = self._recent(state, now)
        if not slots or now - slots[-1][0] >= self.limits.window / _SLOTS:
            slots.append([round(now, 3), 0, 0])
        slots[-1][1] += 1
        slots[-1][2] += failed
        if failed and self._is_down(slots, now):
            state["open_until"] = now + self.limits.cooldown

    def _recent(self, state: State, now: float) -> list[Any]:
        return [slot for slot in state.get("slots", ()) if now - slot[0] < self.limits.window]

    def _is_down(self, slots: list[Any], now: float) -> bool:
        """Most calls failed, for most of the time, and for a while. A brief spell at peak load is not that."""
        limits, calls = self.limits, sum(calls for _, calls, _ in slots)
        by_call = sum(failures for _, _, failures in slots) / calls
        by_time = sum(failures / calls for _, calls, failures in slots) / len(slots)
        lasted = now - next(start for start, _, failures in slots if failures)
        return (
            calls >= limits.least_calls
            and min(by_call, by_time) >= limits.failure_share
            and lasted >= limits.window / 6
        )
