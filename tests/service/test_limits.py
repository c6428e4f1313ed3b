"""Rates, the backlog, and storage that fails."""

import errno
import json
import logging
import time

import pytest
from django.db import OperationalError, connection

from reviewapp.accounts.models import Key
from reviewapp.accounts.rates import wait_for
from reviewapp.logs import JsonFormatter
from reviewapp.submissions.models import Submission

HELLO = {"response": "Hello!"}


def test_a_key_past_its_rate_gets_a_429_and_no_other_key_does(make_api):
    slow, other = make_api(), make_api()
    Key.objects.filter(pk=slow.key.pk).update(rate=2)
    *allowed, refused = [slow.post("/api/v1/submissions", HELLO) for _ in range(3)]
    assert [reply.status_code for reply in (*allowed, refused)] == [202, 202, 429]
    assert (refused["Retry-After"], "2 requests a minute" in refused.json()["detail"]) == ("30", True)
    assert other.post("/api/v1/submissions", HELLO).status_code == 202
    assert Submission.objects.count() == 3


def test_a_keys_allowance_comes_back_steadily(api, settings, monkeypatch):
    settings.KEY_RATE, now = 6000, time.time()
    for seconds, allowed in (0, 6000), (10, 1000), (9999, 6000):
        monkeypatch.setattr(time, "time", lambda seconds=seconds: int(now) + seconds)
        assert next(sent for sent in range(7000) if wait_for(api.key)) == allowed


def test_a_full_backlog_refuses_new_submissions_but_not_a_repeat(api, settings, run_jobs):
    settings.BACKLOG = 3
    again = {"headers": {"Idempotency-Key": "one"}}
    first = api.post("/api/v1/submissions", [HELLO] * 3, **again).json()
    refused = api.post("/api/v1/submissions", HELLO)
    assert (refused.status_code, refused["Retry-After"], Submission.objects.count()) == (503, "30", 3)
    assert api.post("/api/v1/submissions", [HELLO] * 3, **again).json() == first
    assert api.post("/api/v1/verify", HELLO).status_code == 200
    run_jobs()
    assert api.post("/api/v1/submissions", HELLO).status_code == 202


@pytest.mark.parametrize(
    ("error", "cause"), [(OperationalError("gone"), "database"), (OSError(errno.ENOSPC, "No space"), "disk is full")]
)
def test_storage_that_fails_at_the_last_write_gives_a_503_and_keeps_nothing(api, error, cause):
    def failing(execute, statement, *rest):
        done = execute(statement, *rest)
        if 'INSERT INTO "audit_entry"' in statement:
            raise error
        return done

    with connection.execute_wrapper(failing):
        reply = api.post("/api/v1/verify", HELLO)
    assert (reply.status_code, cause in reply.json()["detail"], Submission.objects.count()) == (503, True, 0)


def test_the_log_has_each_requests_id_and_route_but_no_text_or_key(api, caplog):
    caplog.set_level(logging.INFO)
    caplog.handler.setFormatter(JsonFormatter())
    reply = api.post("/api/v1/verify?q=Zanzibar", {"response": "Zanzibar."}, headers={"X-Request-ID": "trace-12345"})
    line = json.loads(caplog.text.splitlines()[-1])
    assert (line["request_id"], line["route"], line["status"]) == (reply["X-Request-ID"], "/api/v1/verify", 200)
    assert (reply["X-Request-ID"], "Zanzibar" in caplog.text, api.secret in caplog.text) == (
        "trace-12345",
        False,
        False,
    )
