"""The two setups, each with the faults that can befall it. A fault mends itself, as a process manager would."""

import sqlite3
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
from standardwebhooks import Webhook, WebhookVerificationError

from tests.installs import Install, eventually, family_of, kill_all
from tests.loopback import Says, http_server
from tests.servers import production_servers

ROOT = Path(__file__).parents[2]
_PREPARATION = """
from django.core.management import call_command
from reviewapp.accounts.keys import create_key
from reviewapp.accounts.users import create_user
from reviewapp.database import prepare_database
from reviewapp.webhooks.endpoints import save_endpoint
from reviewapp.webhooks.models import Endpoint

prepare_database()
call_command("import", {knowledge!r})
_, key = create_key("faults", create_user("reviewer", ["reviewer"])[0])
print(key, save_endpoint(Endpoint(name="faults", url={url!r}, events=["check.finished", "review.decided"])))
"""


class Setup(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.announced = folder, defaultdict(set)

    def __enter__(self):
        with ExitStack() as failed:
            failed.push(self)
            command = sys.executable, "-m", "benchmarks.faults.poisoned"
            self.receiver = self.enter_context(http_server(self._receive))
            install = Install(self.folder, command, PYTHONPATH=str(ROOT), **self.start_servers())
            self.install = self.enter_context(install)
            script = _PREPARATION.format(knowledge=str(ROOT / "reviewapp/demo/knowledge"), url=self.receiver.url)
            self.key, self.webhook_secret = install.last_line("shell", "--no-imports", "--command", script).split()
            self.start_processes()
            failed.pop_all()
        return self

    def _receive(self, call):
        try:
            message = Webhook(self.webhook_secret).verify(call.body, dict(call.headers))
        except WebhookVerificationError:  # As when a kill cuts the call short.
            return Says(status=400)
        self.announced[message["type"]].add(message["data"]["id"])
        return Says()

    def column(self, query):
        with closing(self.connect()) as database:
            return [value for (value,) in database.execute(query).fetchall()]

    def poison(self, traffic):
        """an answer that crashes its worker"""
        traffic.poison()

    def kill_web_process(self, traffic):
        """SIGKILL to a web process"""
        [arbiter] = eventually(
            lambda: [child for child in psutil.Process(self.server.pid).children() if child.children()]
        )
        kill_all(arbiter.children())

    def kill_during_a_job(self, processes, traffic):
        """They are stopped first, so that the kill is sure to find one of them with a job in hand."""
        running = "SELECT id FROM jobs_job WHERE state = 'running' AND queue = 'live'"
        abandoned = set(self.column(running))
        traffic.backlog()

        def caught():
            with frozen(found := processes()):
                if set(self.column(running)) - abandoned:
                    kill_all(found)
                    return True
            return traffic.backlog(unless_waiting=True)

        eventually(caught)


class Embedded(Setup):
    faults = "poison", "kill_worker", "kill_web_process", "fill_disk", "kill_serve"

    def start_servers(self):
        return {}

    def start_processes(self):
        self.server = self.install.serve()

    def connect(self):
        return sqlite3.connect(f"file:{self.folder}/data/anchorwatch.sqlite3?mode=ro", uri=True, timeout=20)

    def kill_worker(self, traffic):
        """SIGKILL to the workers and the schedule"""
        children = psutil.Process(self.server.pid).children
        web = min(children(), key=lambda child: child.pid)
        self.kill_during_a_job(lambda: [child for child in children() if child != web], traffic)

    def fill_disk(self, traffic):
        """the disk is full"""
        with unable_to_write(self.server):
            traffic.expect(503, "with the disk full")

    def kill_serve(self, traffic):
        """SIGKILL to `serve` and all its processes"""
        self.kill_during_a_job(lambda: family_of(self.server), traffic)
        self.server = self.install.serve(port=self.server.port)


class Production(Setup):
    faults = "poison", "kill_worker", "kill_web_process", "kill_redis", "freeze_redis", "kill_postgres", "kill_beat"

    def start_servers(self):
        self.postgres, self.redis, environment = self.enter_context(production_servers())
        return environment

    def start_processes(self):
        self.worker, self.beat = self.install.start("worker", "--processes", "1"), self.install.start("beat")
        self.server = self.install.serve()

    def connect(self):
        return psycopg.connect(self.postgres.url)

    def kill_worker(self, traffic):
        """SIGKILL to the Celery worker and all its processes"""
        self.kill_during_a_job(lambda: family_of(self.worker), traffic)
        self.worker = self.install.start("worker", "--processes", "1")

    def kill_beat(self, traffic):
        """SIGKILL to beat"""
        kill_all(family_of(self.beat))
        self.beat = self.install.start("beat")

    def kill_redis(self, traffic):
        """SIGKILL to Redis, which loses its messages"""
        traffic.backlog()
        self.redis.kill()
        traffic.expect(200, "with Redis down")
        self.redis.start()

    def freeze_redis(self, traffic):
        """SIGSTOP to Redis"""
        with frozen(family_of(self.redis.process)):
            traffic.expect(200, "with Redis frozen")

    def kill_postgres(self, traffic):
        """SIGKILL to PostgreSQL"""
        traffic.backlog()
        self.postgres.kill()
        traffic.expect(503, "with the database down")
        self.postgres.start()


@contextmanager
def frozen(processes):
    _each(processes, psutil.Process.suspend)
    time.sleep(0.02)  # A signal takes a moment to arrive.
    try:
        yield
    finally:
        _each(processes, psutil.Process.resume)


@contextmanager
def unable_to_write(server):
    """A limit of 0 bytes on their files fails every write as a full disk does, and needs no privilege."""
    _each(family_of(server), lambda process: process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY)))
    try:
        yield
    finally:  # A process started meanwhile has inherited the limit.
        _each(family_of(server), lambda process: process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2))


def _each(processes, act):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            act(process)


SETUPS = {"embedded": Embedded, "production": Production}
