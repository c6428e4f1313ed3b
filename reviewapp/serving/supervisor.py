"""Child processes are forked before any model loads, replaced when they die, and never outlive their parent."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.process import BaseProcess

from django.core.management.base import CommandError
from django.db import connections

from verification.models.store import ModelUnavailable

logger = logging.getLogger(__name__)

Work = Callable[[], object]

GRACE_SECONDS = 35  # Longer than any request's deadline.
CANNOT_START = 3  # An exit status that stops the parent too. gunicorn uses the same.
FORK = multiprocessing.get_context("fork")


def supervise(children: Mapping[str, Work]) -> None:
    """Until SIGTERM or Ctrl-C. Children then finish what they are doing."""
    stopping = stop_signal()
    running = {name: _start(name, work) for name, work in children.items()}
    try:
        while not stopping.wait(1):
            for name, process in running.items():
                if process.exitcode == CANNOT_START:
                    raise CommandError(f"The {name} process could not start.")
                if process.exitcode is not None:
                    logger.error("The %s process ended with status %s, and is replaced", name, process.exitcode)
                    running[name] = _start(name, children[name])
    finally:
        _stop(list(running.values()))


def run_apart(work: Work) -> None:
    """In a process of its own, so that what it loads is neither kept in this one nor forked from it."""
    process = _start("preparing", work)
    process.join()
    if process.exitcode:
        raise CommandError("Anchorwatch could not start, for the reason above.")


def stop_signal() -> threading.Event:
    stopping = threading.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        # Set from another thread: the handler may interrupt this one while it holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stopping.set).start())
    return stopping


def _start(name: str, work: Work) -> BaseProcess:
    connections.close_all()
    process = FORK.Process(target=_as_child, args=(work, os.getpid()), name=name)
    process.start()
    return process


def _as_child(work: Work, parent: int) -> None:
    for number in signal.SIGTERM, signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    try:
        work()
    except ModelUnavailable as error:
        print(error, file=sys.stderr)
        sys.exit(CANNOT_START)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    limit = time.monotonic() + GRACE_SECONDS
    for process in processes:
        process.join(max(0, limit - time.monotonic()))
        process.kill()
