"""A web process works on a few requests at once. The rest wait in a short line, or are refused at once.

Each turn comes with a database connection, so a process has as many connections as turns, whatever its threads.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

MOST_IN_HAND = 400  # Requests that a process is working on, keeping in line, or holding for another server's reply.
NO_TURN = "anchorwatch.no_turn"  # In the environ of a request that must be answered without the database.


class Overloaded(Exception):
    pass


@dataclass(eq=False)
class _Place:
    since: float = field(default_factory=time.monotonic)
    called: threading.Event = field(default_factory=threading.Event)
    connection: BaseDatabaseWrapper | None = None


class _Own(threading.local):
    line: Line | None = None


_own = _Own()


class Line:
    """Nobody joins it while its head has waited `stalled` seconds, and nobody stays past `longest_wait`."""

    def __init__(self, turns: int, stalled: float = 2, longest_wait: float = 5) -> None:
        self._stalled, self._longest_wait = stalled, longest_wait
        self._free = [connections.create_connection(DEFAULT_DB_ALIAS) for _ in range(turns)]
        for connection in self._free:
            connection.inc_thread_sharing()
        self._waiting: deque[_Place] = deque()
        self._in_hand = 0
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, *, urgent: bool = False) -> Iterator[None]:
        """Raise Overloaded. An `urgent` request goes to the head of the line."""
        with self._lock:
            stalled = self._waiting and time.monotonic() - self._waiting[0].since > self._stalled
            if not urgent and (stalled or self._in_hand >= MOST_IN_HAND):
                raise Overloaded
            self._in_hand += 1
        try:
            self._take(self._longest_wait, first=urgent)
            try:
                yield
            finally:
                self._give_back()
        finally:
            with self._lock:
                self._in_hand -= 1

    def _take(self, patience: float | None, *, first: bool) -> None:
        place = _Place()
        with self._lock:
            if self._free:
                place.connection = self._free.pop()
            else:
                self._waiting.insert(0 if first else len(self._waiting), place)
        if place.connection is None:
            place.called.wait(patience)
        with self._lock:
            if place.connection is None:
                self._waiting.remove(place)
                raise Overloaded
        connections.close_all()  # Any that this thread opened while it had no turn.
        connections[DEFAULT_DB_ALIAS], _own.line = place.connection, self

    def _give_back(self) -> None:
        connection, _own.line = connections[DEFAULT_DB_ALIAS], None
        del connections[DEFAULT_DB_ALIAS]
        with self._lock:
            if self._waiting:
                place = self._waiting.popleft()
                place.connection = connection
                place.called.set()
            else:
                self._free.append(connection)


@contextmanager
def stepping_aside() -> Iterator[None]:
    """Around a long wait for another server: other requests use this one's turn, and then it goes first."""
    line = _own.line
    if line is None or connections[DEFAULT_DB_ALIAS].in_atomic_block:
        yield
        return
    line._give_back()
    try:
        yield
    finally:
        line._take(None, first=True)
