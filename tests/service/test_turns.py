import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import pytest
from django.db import connections
from django.http import HttpResponse, StreamingHttpResponse

from reviewapp import turns
from reviewapp.serving.admission import admitting
from reviewapp.turns import Line, Overloaded, stepping_aside
from tests.installs import eventually

FOREVER = 600


@pytest.fixture
def apart():
    """Turns swap a thread's database connection, so none is taken in the test's own thread."""
    with ThreadPoolExecutor(8) as pool:
        yield pool.submit


@contextmanager
def occupied(line, apart, around=nullcontext):
    entered, done = threading.Event(), threading.Event()

    def work():
        with line.turn(), around():
            entered.set()
            done.wait(FOREVER)

    working = apart(work)
    entered.wait(FOREVER)
    try:
        yield
    finally:
        done.set()
        working.result()


def visit(line, seen=None, name=None, **options):
    with line.turn(**options):
        if seen is not None:
            seen.append(name)
        return connections["default"]


def join(line, apart, *arguments, **options):
    length = len(line._waiting)
    waiting = apart(visit, line, *arguments, **options)
    eventually(lambda: len(line._waiting) > length)
    return waiting


def test_requests_go_in_order_after_the_urgent_and_share_one_connection(apart):
    line, seen = Line(1, stalled=FOREVER, longest_wait=FOREVER), []
    with occupied(line, apart):
        waiting = [join(line, apart, seen, name, urgent=name == "probe") for name in ("first", "second", "probe")]
    assert len({id(request.result()) for request in waiting}) == 1
    assert seen == ["probe", "first", "second"]


def test_a_request_that_waits_too_long_is_refused_and_leaves_the_line(apart):
    line = Line(1, longest_wait=0.01)
    with occupied(line, apart), pytest.raises(Overloaded):
        apart(visit, line).result()
    assert apart(visit, line).result()


@pytest.mark.parametrize(("stalled", "most"), [(0, 400), (FOREVER, 2)], ids=["stalled", "full"])
def test_nobody_joins_a_line_that_is_stalled_or_full(apart, monkeypatch, stalled, most):
    monkeypatch.setattr(turns, "MOST_IN_HAND", most)
    line = Line(1, stalled=stalled, longest_wait=FOREVER)
    with occupied(line, apart):
        waiting = join(line, apart)
        with pytest.raises(Overloaded):
            apart(visit, line).result()
    assert waiting.result() is apart(visit, line).result()


def test_a_request_that_waits_for_another_server_lends_its_turn(apart):
    line = Line(1, longest_wait=0)
    with occupied(line, apart, stepping_aside):
        assert apart(visit, line).result()
    with occupied(line, apart), pytest.raises(Overloaded):
        apart(visit, line).result()


def get(application, path):
    started = []
    body = application({"PATH_INFO": path}, lambda *head: started.extend(head))
    return started, body


def test_an_overloaded_process_answers_503_and_is_still_alive(apart):
    line = Line(1, longest_wait=0)
    application = admitting(lambda *_: HttpResponse("alive"), line)
    with occupied(line, apart):
        (status, headers), body = apart(get, application, "/api/v1/verify").result()
        assert list(apart(get, application, "/livez").result()[1]) == [b"alive"]
    assert (status[:3], dict(headers)["Retry-After"]) == ("503", "2")
    assert "overloaded" in json.loads(body[0])["detail"]


def test_a_streamed_reply_keeps_its_turn_until_it_is_closed(apart):
    line = Line(1, longest_wait=0)
    application = admitting(lambda *_: StreamingHttpResponse(["a", "b"]), line)

    def download():
        _, body = get(application, "/export")
        pieces, refusal = list(body), apart(visit, line).exception()
        body.close()
        return pieces, type(refusal)

    assert apart(download).result() == ([b"a", b"b"], Overloaded)
    assert apart(visit, line).result()
