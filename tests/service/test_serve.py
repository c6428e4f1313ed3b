"""The embedded setup, as a user runs it."""

import json
import re
import socket
import sqlite3
import sys
from contextlib import closing
from http.client import HTTPConnection

import httpx
import psutil
import pytest

from tests.installs import Install, api_client, eventually, free_port, is_alive, once_checked

WRONG = {
    "response": "The default port of Quillbase is 7240.",
    "metadata": {"domain": "technical"},
    "deadline_ms": 30_000,
}


@pytest.fixture
def install(tmp_path):
    with Install(tmp_path) as install:
        yield install


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("demo")) as install:
        server = install.serve("--demo")
        install.server, install.printed = server, dict(re.findall(r"^([\w ]+): +(\S+)$", server.log.read_text(), re.M))
        with api_client(server, install.printed["API key"]) as install.api:
            yield install


def test_the_demo_prints_its_address_and_a_login_and_has_work_in_the_queue(demo):
    assert demo.server.url in demo.server.log.read_text()
    assert len(demo.printed["Password"]) == 20
    with api_client(demo.server, demo.last_line("key", "create", "mine", "--user", demo.printed["Username"])) as api:
        assert len(api.get("reviews").json()["results"]) >= 5


def test_serves_own_workers_check_what_is_submitted(demo):
    results = once_checked(demo.api, demo.api.post("submissions", json=[WRONG] * 3).json())
    assert [result["action"] for result in results] == ["correct"] * 3


def test_a_body_may_come_in_chunks_and_one_past_the_limit_gets_its_answer(demo):
    body = json.dumps(WRONG).encode()
    assert demo.api.post("verify", content=iter([body[:9], body[9:]])).json()["verdict"] == "contradicted"
    assert demo.api.post("verify", content=b" " * 21 * 2**20).status_code == 413


def test_idle_connections_occupy_no_thread(demo):
    idle = [socket.create_connection(("127.0.0.1", demo.server.port)) for _ in range(20)]
    reply = httpx.get(f"{demo.server.url}/healthz", trust_env=False, timeout=60)
    for connection in idle:
        connection.close()
    assert reply.status_code == 200
    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]


def test_a_port_in_use_is_named(demo):
    done = demo.run("serve", "--bind", f"127.0.0.1:{demo.server.port}")
    assert (done.returncode, "--bind" in done.stderr) == (1, True)


def test_what_was_accepted_survives_the_death_of_every_process(install):
    key, server = install.last_line("key", "create", "bot"), install.serve()
    with api_client(server, key) as api:
        for child in psutil.Process(server.pid).children()[1:]:
            child.kill()
        once_checked(api, [api.post("submissions", json=WRONG).json()])

        family = psutil.Process(server.pid).children(recursive=True)
        items = api.post("submissions", json=[WRONG] * 100).json()
        server.kill()
        eventually(lambda: not any(map(is_alive, family)))
        server = install.serve(port=server.port)
        once_checked(api, items)

    server.terminate()
    assert server.wait(60) == 0
    with closing(sqlite3.connect(install.folder / "data" / "anchorwatch.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM submissions_run").fetchone() == (101,)
    assert "whole" in install.last_line("audit", "verify")
    assert "real data" in install.run("serve", "--demo", "--bind", f"127.0.0.1:{free_port()}").stderr


def test_a_model_that_cannot_load_stops_serve_and_says_what_to_do(install, tmp_path):
    (tmp_path / "file").touch()
    done = install.run("serve", "--bind", f"127.0.0.1:{free_port()}", ANCHORWATCH_MODELS_DIR=str(tmp_path / "file"))
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "could not be loaded" in done.stderr


def test_a_request_under_way_is_answered_before_serve_stops(install):
    key, server = install.last_line("key", "create", "bot"), install.serve()
    body = json.dumps(WRONG).encode()
    head = {"Authorization": f"Bearer {key}", "Content-Length": str(len(body)), "Expect": "100-continue"}
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as caller:
        caller.request("POST", "/api/v1/verify", headers=head)
        assert caller.sock.recv(1, socket.MSG_PEEK)
        workers = psutil.Process(server.pid).children()[1:]
        server.terminate()
        eventually(lambda: not any(map(is_alive, workers)))
        caller.send(body)
        assert caller.getresponse().status == 200
    assert server.wait(60) == 0


def test_the_production_settings_pass_djangos_deployment_checks(install):
    done = install.run("check", "--deploy", "--fail-level", "WARNING", ANCHORWATCH_PUBLIC_URL="https://review.example")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", ["DATABASE_URL", "ANCHORWATCH_PUBLIC_URL", "ANCHORWATCH_RETENTION_DAYS"])
def test_a_mistyped_setting_stops_the_start_and_is_named(install, name):
    done = install.run("key", "list", **{name: "review.example"})
    assert (done.returncode, done.stderr.startswith(f"anchorwatch: {name} is not valid")) == (1, True)


def test_the_migrations_match_the_models(install):
    assert install.last_line("makemigrations", "--check", "--dry-run") == "No changes detected"


def test_help_loads_no_django_and_makes_no_folder(tmp_path):
    done = Install(tmp_path, command=(sys.executable, "-X", "importtime", "-m", "reviewapp")).run("--help")
    assert ("serve" in done.stdout, "django" in done.stderr, list(tmp_path.iterdir())) == (True, False, [])


def test_commands_that_check_nothing_load_no_model(tmp_path):
    install = Install(tmp_path, command=(sys.executable, "-X", "importtime", "-m", "reviewapp"))
    for command in "key create bot", "audit verify", "backup all.zip", "restore all.zip --replace":
        done = install.run(*command.split())
        heavy = re.findall(r"\| +(torch|onnxruntime|lightgbm|sklearn|tokenizers)$", done.stderr, re.M)
        assert (command, done.returncode, heavy) == (command, 0, [])
