"""gunicorn, with few processes and several threads in each: the models are large, and release the GIL."""

import gc
import json
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import _DEFER, ThreadWorker

from reviewapp.pipeline.checking import warm_up
from reviewapp.problems import problem
from reviewapp.serving.supervisor import GRACE_SECONDS

LONGEST_WAIT = 5  # Seconds that a request may wait for a thread. Past that it is refused, so that the queue drains.

_current = threading.local()


class TimingWorker(ThreadWorker):  # type: ignore[misc]
    def enqueue_req(self, conn: Any) -> None:
        conn.queued_at = time.monotonic()
        super().enqueue_req(conn)

    def handle(self, conn: Any) -> Any:
        if not conn.initialized and not conn.wait_for_data(0):
            return _DEFER  # Browsers open connections that they may never use, and each would occupy a thread.
        _current.waited = time.monotonic() - conn.queued_at
        return super().handle(conn)


def _shedding(application: Callable[..., Iterable[bytes]]) -> Callable[..., Iterable[bytes]]:
    refusal = json.dumps(problem("The service is overloaded. Try again shortly.")).encode()
    headers = [("Content-Type", "application/json"), ("Content-Length", str(len(refusal))), ("Retry-After", "2")]

    def serve(environ: dict[str, Any], start_response: Callable[..., object]) -> Iterable[bytes]:
        if _current.waited <= LONGEST_WAIT or environ["PATH_INFO"] == "/livez":
            return application(environ, start_response)
        start_response("503 Service Unavailable", headers)
        return [refusal]

    return serve


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, bind: str, processes: int, threads: int, when_ready: Callable[[], object]) -> None:
        self.options = {
            "bind": bind,
            "workers": processes,
            "threads": threads,
            "worker_class": TimingWorker,
            "post_worker_init": lambda _worker: when_ready(),
            "timeout": 180,
            "graceful_timeout": GRACE_SECONDS - 2,
            "keepalive": 75,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Callable[..., Iterable[bytes]]:
        application = get_wsgi_application()
        get_resolver().resolve("/healthz")  # Imports every view.
        warm_up()
        gc.freeze()  # What is loaded by now stays, so no collection need walk it in the middle of a request.
        return _shedding(application)
