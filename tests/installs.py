"""Real `anchorwatch` processes, with a data folder and a database of their own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import psutil
import psycopg


def eventually(outcome, seconds=120):
    limit = time.monotonic() + seconds
    while not (value := outcome()):
        assert time.monotonic() < limit, "It never happened"
        time.sleep(0.1)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def family_of(process):
    """A process that we started, and all that it has started."""
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    eventually(lambda: not any(map(is_alive, processes)))


@contextmanager
def scratch_database():
    """The address of an empty database on the server that DATABASE_URL names."""
    server, name = os.environ["DATABASE_URL"], f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Install:
    """Embedded, unless it is given DATABASE_URL and REDIS_URL."""

    def __init__(self, folder, command=(sys.executable, "-m", "reviewapp"), **environment):
        self.folder, self.command, self.processes = folder, command, []
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
        embedded = {"ANCHORWATCH_DATA_DIR": str(folder / "data"), "DATABASE_URL": "", "REDIS_URL": ""}
        self.environment = inherited | embedded | environment

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                kill_all(family_of(process))
            print(*(line for line in process.log.read_text().splitlines(True) if "{" in line), sep="", end="")

    def run(self, *arguments, **environment):
        options = {"env": self.environment | environment, "cwd": self.folder, "timeout": 300}
        return subprocess.run([*self.command, *arguments], capture_output=True, text=True, check=False, **options)

    def last_line(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()[-1]

    def start(self, *arguments, **environment):
        log = self.folder / f"{len(self.processes)}-{arguments[0]}.log"
        with log.open("w") as output:
            options = {"env": self.environment | environment, "cwd": self.folder}
            process = subprocess.Popen([*self.command, *arguments], stdout=output, stderr=output, **options)
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *arguments, port=None, **environment):
        """The process, with its `url` and `port`, once it is ready."""
        port = port or free_port()
        process = self.start("serve", "--bind", f"127.0.0.1:{port}", "--processes", "1", *arguments, **environment)
        process.port, process.url = port, f"http://127.0.0.1:{port}"

        def ready():
            assert process.poll() is None, process.log.read_text()
            with suppress(httpx.TransportError):
                return httpx.get(f"{process.url}/healthz", trust_env=False).raise_for_status()

        eventually(ready, 600)  # The first start on a machine fetches the models.
        return process


def api_client(server, key):
    headers = {"Authorization": f"Bearer {key}"}
    return httpx.Client(base_url=f"{server.url}/api/v1/", headers=headers, timeout=60, trust_env=False)


def once_checked(api, items):
    """The items' results, as soon as none is queued."""

    def results():
        found = [api.get(f"submissions/{item['id']}").json() for item in items]
        return all(result["state"] != "queued" for result in found) and found

    return eventually(results)
