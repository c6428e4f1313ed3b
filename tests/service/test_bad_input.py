import json

import pytest
from django.db import OperationalError

from reviewapp.accounts.keys import revoke_key
from reviewapp.accounts.users import set_active
from reviewapp.submissions.models import Submission


def nested(depth):
    return "x" if depth == 0 else [nested(depth - 1)]


def send(api, body, route="verify"):
    raw = body if isinstance(body, bytes) else json.dumps(body).encode()
    return api.generic("POST", f"/api/v1/{route}", raw, content_type="application/json")


WRONG_FIELDS = [
    ({"response": None}, "response", "null"),
    ({"response": " \n"}, "response", "blank"),
    ({"response": 5}, "response", "string"),
    ({"response": "a\x00b"}, "response", "NUL"),
    ({"response": "a\ud800"}, "response", "surrogate"),
    ({"response": "字" * 50_001}, "response", "50,000"),
    ({"query": ["a"]}, "query", "string"),
    ({"query": "q" * 20_001}, "query", "20,000"),
    ({"context": "a passage"}, "context", "list"),
    ({"context": [{"a\x00": 1}]}, "context", "NUL"),
    ({"context": [{"a": float("nan")}]}, "context", "NaN"),
    ({"context": [nested(33)]}, "context", "32"),
    ({"context": ["c" * 500_001]}, "context", "500,000"),
    ({"context": [[]] * 500_001}, "context", "500,000"),
    ({"context": ["c" * 300_000], "history": [{"role": "user", "content": "h" * 200_001}]}, "context", "500,000"),
    ({"history": ["hello"]}, "history[0]", "role"),
    ({"history": [{"role": "user", "content": "\udc00"}]}, "history", "surrogate"),
    ({"metadata": []}, "metadata", "object"),
    ({"metadata": {"note": "字" * 6000}}, "metadata", "16 kB"),
    ({"metadata": {"note": "\x00"}}, "metadata", "NUL"),
    ({"metadata": {"domain": 7}}, "metadata.domain", "string"),
    ({"metadata": {"domain": "astrology"}}, "metadata.domain", "astrology"),
    ({"metadata": {"user_id": {"id": 1}}}, "metadata.user_id", "string"),
    ({"metadata": {"user_id": "u" * 256}}, "metadata.user_id", "255"),
    ({"as_of": "2026-02-30"}, "as_of", "YYYY-MM-DD"),
    ({"as_of": 20260301}, "as_of", "YYYY-MM-DD"),
    ({"deadline_ms": 30_001}, "deadline_ms", "30000"),
    ({"deadline_ms": "soon"}, "deadline_ms", "integer"),
    ({"deadline_ms": True}, "deadline_ms", "integer"),
]


@pytest.mark.parametrize(("fields", "field", "cause"), WRONG_FIELDS, ids=[f"{f}-{c}" for _, f, c in WRONG_FIELDS])
def test_a_wrong_field_is_named_with_its_cause_and_nothing_is_stored(api, fields, field, cause):
    request = {"response": "Hello.", **fields}
    for reply, prefix in (send(api, request), ""), (send(api, [{"response": "Hi."}, request], "submissions"), "[1]."):
        assert reply.status_code in (400, 413)
        [error] = reply.json()["errors"]
        assert error["field"] == prefix + field
        assert cause in error["message"]
    assert not Submission.objects.exists()


WRONG_BODIES = [
    (b"", 400, "response: This field is required"),
    (b'{"response": ', 400, "not valid JSON"),
    (b'{"response": "\xff"}', 400, "UTF-8"),
    (b'"an answer"', 400, "object"),
    (b"[{}]", 400, "object"),
    (b"[" * 100_000, 400, "32 levels"),
    (b'{"n": ' + b"9" * 5000 + b"}", 400, "digits"),
    (b" " * (20 * 2**20 + 1), 413, "20 MB"),
]


@pytest.mark.parametrize(("body", "status", "cause"), WRONG_BODIES, ids=[cause for *_, cause in WRONG_BODIES])
def test_a_wrong_body_gets_its_cause(api, body, status, cause):
    reply = send(api, body)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_a_batch_past_its_limit_is_refused(api):
    reply = send(api, [{"response": "Hi."}] * 1001, "submissions")
    assert (reply.status_code, "1,000" in reply.json()["detail"]) == (413, True)


def test_input_at_every_limit_is_stored_whole(api):
    context = ["c" * 499_999, nested(32)]
    request = {"response": "字" * 50_000, "query": "q" * 20_000, "context": context, "unknown": "\x00", "as_of": None}
    assert send(api, request, "submissions").status_code == 202
    text = Submission.objects.get().text
    assert (text.response, text.query, text.context) == (request["response"], request["query"], context)


@pytest.mark.parametrize(
    ("header", "cause"), [("", "missing"), ("Basic YTpi", "missing"), ("Bearer aw_é", "not known")]
)
def test_a_missing_or_unknown_key_is_a_401(api, header, cause):
    api.credentials(HTTP_AUTHORIZATION=header)
    reply = send(api, {"response": "Hi."})
    assert (reply.status_code, cause in reply.json()["detail"]) == (401, True)


def test_a_revoked_key_and_a_disabled_users_key_are_refused(api, make_api, make_user):
    personal = make_api(make_user("admin"))
    revoke_key(api.key)
    set_active(personal.key.user, active=False)
    assert "revoked" in send(api, {"response": "Hi."}).json()["detail"]
    assert "disabled" in send(personal, {"response": "Hi."}).json()["detail"]


@pytest.mark.parametrize("path", ["verify/", "submissions/7", "submissions/01900000-0000-7000-8000-000000000000"])
def test_an_unknown_route_or_id_is_a_json_404(api, path):
    reply = api.get(f"/api/v1/{path}")
    assert (reply.status_code, set(reply.json())) == (404, {"detail", "errors"})


def test_a_write_that_fails_is_a_503_and_leaves_nothing_behind(api, monkeypatch):
    def disk_full(*_, **__):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr("reviewapp.pipeline.recording.queue_by_policy", disk_full)
    reply = send(api, {"response": "Hello."})
    assert (reply.status_code, reply["Retry-After"]) == (503, "2")
    assert not Submission.objects.exists()
