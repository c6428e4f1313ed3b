"""Every check writes once, so that one transaction is made as short as it can be."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import connection, transaction


@contextmanager
def writing() -> Iterator[None]:
    """A transaction. SQLite's writers poll for its lock, sleeping ever longer, so here they queue on a file instead."""
    queues = connection.vendor == "sqlite" and not connection.in_atomic_block
    with (settings.DATA_DIR / ".write-lock").open("ab", 0) if queues else nullcontext() as turn:
        if turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
        with transaction.atomic():
            yield
