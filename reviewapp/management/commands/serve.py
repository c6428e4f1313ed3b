import socket
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from reviewapp.demo.loading import demo_key, load_demo, require_room_for_demo
from reviewapp.jobs.models import Queue
from reviewapp.management.base import ProductCommand, positive
from reviewapp.pipeline.checking import loaded_models
from reviewapp.serving.address import Address
from reviewapp.serving.supervisor import FORK, run_apart, supervise
from reviewapp.serving.web import WebServer
from reviewapp.serving.welcome import welcome
from reviewapp.serving.workers import default_processes, job_workers


class Command(ProductCommand):
    help = "Run the pages and the API. Unless REDIS_URL is set, also run the job workers and the schedule."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="start with fictional knowledge and answers")
        parser.add_argument("--bind", type=Address.parse, default="127.0.0.1:8000", metavar="HOST:PORT")
        parser.add_argument("--processes", type=positive, default=default_processes(), help="(default: %(default)s)")
        parser.add_argument("--threads", type=positive, default=6, help="requests that a process works on at once (6)")

    def handle(self, *, demo: bool, bind: Address, processes: int, threads: int, **_: Any) -> None:
        bind.require_free()
        if demo:
            require_room_for_demo()
        self.stderr.write("Loading the models. The first start downloads and converts them, which takes a while.", str)
        run_apart(load_demo if demo else loaded_models)
        settings.ALLOWED_HOSTS += [bind.host, socket.gethostname()]
        banner = "\n".join(["", welcome(bind.url), *([f"API key:   {demo_key()}"] if demo else []), ""])
        unannounced = FORK.Semaphore(1)

        def announce() -> None:
            if unannounced.acquire(block=False):
                print(banner, flush=True)

        workers = {} if settings.REDIS_URL else job_workers(Queue.values, processes)
        supervise({"web": lambda: WebServer(str(bind), processes, threads, announce).run(), **workers})
