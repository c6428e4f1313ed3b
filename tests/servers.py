"""A PostgreSQL and a Redis of our own, on loopback, that can be killed and started again.

python -m tests.servers COMMAND…    runs the command with DATABASE_URL and REDIS_URL set to them
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import redis

from tests.installs import eventually, family_of, free_port, kill_all


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    assert found, f"{name} is not installed"
    return found


class _Server:
    owner = None

    def __init__(self):
        self.folder, self.port, self.process = Path(tempfile.mkdtemp(prefix="anchorwatch-")), free_port(), None
        if self.owner:
            shutil.chown(self.folder, self.owner)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.send_signal(self.quick_stop)
            self.process.wait()
        shutil.rmtree(self.folder)

    def launch(self, name, *arguments):
        with (self.folder / "log").open("a") as log:
            options = {"cwd": self.folder, "user": self.owner, "stdout": log, "stderr": log}
            return subprocess.Popen([program(name), *arguments], **options)

    def start(self):
        def answers():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            with suppress(psycopg.OperationalError, redis.RedisError):
                return self.ping()

        self.process = self.launch(*self.command())
        eventually(answers)

    def kill(self):
        kill_all(family_of(self.process))
        self.process.wait()


class Postgres(_Server):
    owner = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    quick_stop = signal.SIGQUIT

    def __init__(self):
        super().__init__()
        self.url = f"postgres://anchorwatch@127.0.0.1:{self.port}/postgres"
        options = ["--username=anchorwatch", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        assert self.launch("initdb", "data", *options).wait() == 0, (self.folder / "log").read_text()

    def command(self):
        (self.folder / "data" / "postmaster.pid").unlink(missing_ok=True)
        return "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""

    def ping(self):
        with psycopg.connect(self.url):
            return True


class Redis(_Server):
    """It saves nothing, so a kill loses every message."""

    quick_stop = signal.SIGKILL

    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return "redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""

    def ping(self):
        with redis.Redis.from_url(self.url) as client:
            return client.ping()


@contextmanager
def production_servers():
    """Both servers, and the environment that points at them."""
    with Postgres() as postgres, Redis() as broker:
        yield postgres, broker, {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url}


if __name__ == "__main__":
    with production_servers() as (*_, environment):
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | environment))
