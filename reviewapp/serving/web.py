"""gunicorn, with few processes and several threads in each: the models are large, and release the GIL."""

import gc
import sys
from collections.abc import Callable
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from gunicorn import glogging
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import _DEFER, ThreadWorker

from reviewapp.pipeline.checking import warm_up
from reviewapp.serving.admission import Application, admitting
from reviewapp.serving.supervisor import GRACE_SECONDS
from reviewapp.turns import MOST_IN_HAND, Line

_SPARE_THREADS = 16  # For probes and refusals. Threads are made only as they are needed.
# A thread waits this long for the GIL after each statement. Python's own 5 ms would keep SQLite's one lock held.
_SWITCH_SECONDS = 0.0005


class Worker(ThreadWorker):  # type: ignore[misc]
    def handle(self, conn: Any) -> Any:
        if not conn.initialized and not conn.wait_for_data(0):
            return _DEFER  # Browsers open connections that they may never use, and each would occupy a thread.
        return super().handle(conn)


class Logger(glogging.Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        """Its lines go where ours go, and in the same form."""
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, bind: str, processes: int, turns: int, when_ready: Callable[[], object]) -> None:
        self.turns = turns
        self.options = {
            "bind": bind,
            "workers": processes,
            "threads": MOST_IN_HAND + _SPARE_THREADS,
            "worker_class": Worker,
            "post_worker_init": lambda _worker: when_ready(),
            "timeout": 180,
            "graceful_timeout": GRACE_SECONDS - 2,
            "keepalive": 75,
            "loglevel": "warning",
            "logger_class": Logger,
            "control_socket_disable": True,
        }
        self.application = get_wsgi_application()
        get_resolver().resolve("/healthz")  # Imports every view, once for all the processes.
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Application:
        warm_up()
        gc.freeze()  # What is loaded by now stays, so no collection need walk it in the middle of a request.
        sys.setswitchinterval(_SWITCH_SECONDS)
        return admitting(self.application, Line(self.turns))
