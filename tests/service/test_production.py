"""PostgreSQL, Redis, a Celery worker and beat, as separate processes."""

import logging
import os
import socket
from urllib.parse import urlsplit

import kombu
import psycopg
import pytest

from reviewapp.celery import app
from tests.installs import Install, api_client, eventually, once_checked, scratch_database
from tests.servers import Redis

pytestmark = pytest.mark.skipif(
    not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")), reason="needs DATABASE_URL and REDIS_URL"
)

HELD = {"response": "You could file a lawsuit.", "metadata": {"domain": "ecommerce"}, "deadline_ms": 30_000}


@pytest.fixture(scope="module")
def production(tmp_path_factory):
    folder = tmp_path_factory.mktemp("production")
    with scratch_database() as url, Install(folder, DATABASE_URL=url, REDIS_URL=os.environ["REDIS_URL"]) as install:
        install.database = url
        install.start("worker", "--processes", "1")
        install.key, install.server = install.last_line("key", "create", "bot"), install.serve()
        yield install


def count(production, rows):
    with psycopg.connect(production.database) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def test_a_message_wakes_a_celery_worker(production):
    with api_client(production.server, production.key) as api:
        results = once_checked(api, api.post("submissions", json=[HELD] * 10).json())
    assert {result["action"] for result in results} == {"hold"}
    assert "Password" not in production.server.log.read_text()


def test_with_redis_frozen_the_api_answers_and_beat_recovers_the_jobs(production):
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        server = production.serve(REDIS_URL=f"redis://127.0.0.1:{frozen.getsockname()[1]}")
        with api_client(server, production.key) as api:
            assert api.post("verify", json=HELD).json()["action"] == "hold"
            items = api.post("submissions", json=[HELD] * 3).json()
            eventually(lambda: "Redis cannot be reached" in server.log.read_text())
            assert api.get(f"submissions/{items[0]['id']}").json()["state"] == "queued"
            production.start("beat")
            once_checked(api, items)
    eventually(lambda: count(production, "audit_entry WHERE sequence IS NULL") == 0)
    assert count(production, "submissions_run") == count(production, "submissions_submission")


def test_a_message_that_is_in_hand_when_redis_dies_leaves_room_for_the_next():
    with Redis() as redis, kombu.Connection(redis.url, transport_options=app.conf.broker_transport_options) as broker:
        queue = broker.SimpleQueue("live")
        queue.consumer.qos(prefetch_count=1)
        queue.put("job")
        message = queue.get(timeout=60)
        redis.kill()
        message.ack_log_error(logging.getLogger(), broker.connection_errors)  # As Celery does.
        redis.start()
        assert queue.channel.qos.can_consume()


def test_while_the_database_is_down_callers_get_a_503_and_then_everything_resumes(production):
    name = urlsplit(production.database).path[1:]
    with (
        api_client(production.server, production.key) as api,
        psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as admin,
    ):
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = %s", [name])
        down = [api.post("verify", json=HELD), api.get(f"{production.server.url}/healthz")]
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert [(reply.status_code, "database" in reply.json()["detail"]) for reply in down] == [(503, True)] * 2
        assert once_checked(api, [api.post("submissions", json=HELD).json()])[0]["action"] == "hold"
