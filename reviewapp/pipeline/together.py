"""SQLite takes one commit at a time, and each waits for the disk. So the threads of a process share their commits."""

import threading
from collections.abc import Callable
from contextvars import Context, copy_context
from dataclasses import dataclass, field

from django.db import OperationalError, connection, transaction

from reviewapp.pipeline.writing import writing


@dataclass(eq=False)
class _Write:
    work: Callable[[], object]
    context: Context = field(default_factory=copy_context)
    error: BaseException | None = None
    ended: bool = False


_waiting: list[_Write] = []
_changed = threading.Condition()
_leading = threading.Lock()


def write(work: Callable[[], object]) -> None:
    """As `with writing(): work()`, though another thread may run it. It is on disk by the time this returns."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with writing():
            work()
        return
    with _changed:
        _waiting.append(mine := _Write(work))
        _changed.wait_for(lambda: mine.ended or _leading.acquire(blocking=False))
        leads = not mine.ended
    if leads:
        _lead(mine)
    if mine.error:
        raise mine.error


def _lead(mine: _Write) -> None:
    batch = [mine]
    try:
        with writing():
            batch = _waiting.copy()
            for each in batch:
                _attempt(each)
    except BaseException as error:
        for each in batch:
            each.error = each.error or error
    with _changed:
        for each in batch:
            each.ended = True
            _waiting.remove(each)
        _leading.release()
        _changed.notify_all()


def _attempt(write: _Write) -> None:
    """One that fails is undone alone, unless the database itself has failed and taken the others with it."""
    try:
        with transaction.atomic():
            write.context.run(write.work)
    except Exception as error:
        if isinstance(error, OperationalError) or connection.needs_rollback:
            raise
        write.error = error
