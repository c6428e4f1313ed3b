import gzip
import socket
import threading
from itertools import repeat

import pytest

from reviewapp.outbound.addresses import is_under
from reviewapp.outbound.client import Call, send, start, stream
from reviewapp.outbound.mail import send_email
from reviewapp.outbound.replies import CallFailed, Cause
from reviewapp.outbound.secrets import Secret
from tests.loopback import Says


def cause_of(call):
    with pytest.raises(CallFailed) as failure:
        send(call).json()
    return failure.value.cause


def test_a_call_carries_its_headers_and_body(server):
    server.says = Says({"fine": True}, 201)
    reply = send(Call(f"{server.url}/in?a=1", 10, "POST", {"X-Key": "k"}, b"[1]"))
    assert (reply.status, reply.json()) == (201, {"fine": True})
    assert [(got.target, got.headers["X-Key"], got.body) for got in server.received] == [("/in?a=1", "k", b"[1]")]


@pytest.mark.parametrize(
    ("says", "seconds", "cause"),
    [
        (Says({}, after=60), 0.1, Cause.TIMEOUT),
        (Says(repeat(b"\n"), pause=0.02), 0.2, Cause.TIMEOUT),
        (Says(hang_up=True), 10, Cause.UNREACHABLE),
        (Says(b"{}", headers={"Content-Length": 50}), 10, Cause.UNREACHABLE),
        (Says(repeat(b"0" * 4096)), 10, Cause.TOO_LARGE),
        (Says(gzip.compress(b"0" * 200_000), headers={"Content-Encoding": "gzip"}), 10, Cause.TOO_LARGE),
        (Says(b"<html>"), 10, Cause.MALFORMED),
        (Says(b""), 10, Cause.MALFORMED),
        (Says(b"[" * 50_000), 10, Cause.MALFORMED),
    ],
)
def test_each_way_of_failing_has_its_cause(server, says, seconds, cause):
    server.says = says
    assert cause_of(Call(server.url, seconds, most_bytes=100_000)) is cause


def test_a_port_that_nobody_listens_on_is_unreachable():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        assert cause_of(Call(f"http://127.0.0.1:{ours.getsockname()[1]}", 10)) is Cause.UNREACHABLE


def test_no_redirect_is_followed_and_no_cookie_is_kept(server):
    server.says = Says(status=302, headers={"Location": f"{server.url}/other", "Set-Cookie": "customer=1"})
    assert [send(Call(server.url, 10)).status for _ in range(2)] == [302, 302]
    assert [(got.path, got.headers["Cookie"]) for got in server.received] == [("/", None)] * 2


def test_calls_run_at_once(server):
    together = threading.Barrier(5, timeout=10)
    server.says = lambda _: Says(together.wait())
    assert sorted(reply.result().json() for reply in [start(Call(server.url, 10)) for _ in range(5)]) == [0, 1, 2, 3, 4]


def test_a_stream_gives_what_arrives_until_its_deadline(server):
    server.says, seen = Says(repeat(b"x"), pause=0.01), []
    with stream(Call(server.url, 0.7)) as reply, pytest.raises(CallFailed, match="in time"):
        seen.extend(reply.chunks)
    assert reply.ok and b"".join(seen).startswith(b"xx")


@pytest.mark.parametrize(("written", "seconds"), [("7", 7), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", None)])
def test_retry_after_is_read_in_both_forms(server, written, seconds):
    server.says = Says(status=429, headers={"Retry-After": written})
    assert send(Call(server.url, 10)).retry_after == seconds


@pytest.mark.parametrize(
    ("rest", "inside"),
    [("/out/a.csv?v=2", True), ("/outer/a.csv", False), ("/out/../a.csv", False), ("/out/%2e%2e/a.csv", False)],
)
def test_an_address_lies_in_a_folder_or_does_not(server, rest, inside):
    assert is_under(server.url + rest, f"{server.url}/out") is inside


def test_a_secret_shows_only_when_revealed_and_only_under_its_own_key(settings):
    secret = Secret.of("open sesame")
    assert "sesame" not in f"{secret} {secret!r} {secret.sealed}"
    assert secret.reveal() == "open sesame"
    settings.SECRET_KEY = "another" * 8
    with pytest.raises(CallFailed, match="Enter it again"):
        secret.reveal()


def test_an_email_goes_once_to_all_and_its_subject_stays_one_line(inbox):
    assert send_email("过期\nBcc: c@example.com", "正文", ["b@example.com", "", "a@example.com"])
    [message] = inbox
    assert (message["To"], message["Bcc"]) == ("a@example.com, b@example.com", None)
    assert message.get_content().strip() == "正文"
