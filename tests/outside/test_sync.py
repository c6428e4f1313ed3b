import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from hashlib import sha256
from itertools import permutations

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test import Client
from django.utils import timezone
from django.utils.http import http_date
from lxml.html import fromstring

from anchors.models import Fact, Revision, Term
from reviewapp.jobs.models import Job
from reviewapp.outbound.secrets import Secret, new_signing_secret
from reviewapp.sync.jobs import compare_daily, trace_changes
from reviewapp.sync.models import Affected, Arrival, Feed
from tests.loopback import Says, http_server
from tests.outside.feeds import price, signed, table
from tests.outside.forms import filled

SECRET = new_signing_secret()
CLAIM = "The price of KT-1 is $49."
FORTY = [price(number) for number in range(1, 41)]


@pytest.fixture
def feed(server, db):
    url = f"{server.url}/exports/prices.csv"
    return Feed.objects.create(name="prices", domain_id="technical", url=url, signing_secret=Secret.of(SECRET))


@pytest.fixture
def send(feed):
    def post(message_id=None, secret=SECRET, signed_at=None, name="prices", **event):
        body, headers = signed(secret, event, message_id, signed_at)
        return Client().post(f"/api/v1/sync/{name}", body, "application/json", headers=headers)

    return post


@pytest.fixture
def send_file(send, feed, server, run_jobs):
    def post(content, says=None, **event):
        server.says = says or Says(content)
        assert send(file={"url": feed.url, "sha256": sha256(content).hexdigest()}, **event).status_code == 202
        run_jobs()
        return Arrival.objects.latest("pk")

    return post


def ago(minutes):
    return (timezone.now() - timedelta(minutes=minutes)).isoformat()


def prices():
    return {int(subject[3:]): int(value) for subject, value in Fact.objects.values_list("subject", "value")}


def key_of(row):
    return {name: row[name] for name in ("subject", "attribute", "source")}


def test_a_change_alters_the_very_next_verdict_and_is_reported(send, verify):
    assert send(rows=[price(1), {"术语": "KT-1", "别名": ["Kettle One"]}]).json()["counts"] == {
        "fact": {"added": 1},
        "term": {"added": 1},
    }
    assert verify(CLAIM, "technical", deadline_ms=30_000)["verdict"] == "supported"
    (change,) = send(rows=[price(1, 59)]).json()["changes"]
    assert (change["action"], change["fields"]) == ("changed", [["value", "49", "59"]])
    assert verify(CLAIM, "technical", deadline_ms=30_000)["findings"][0]["correction"] == "59"


def test_a_repeat_changes_nothing_and_gets_the_first_report(send):
    event = {"rows": [price(1)], "timestamp": ago(0)}
    first = send("m1", **event).json()
    send(rows=[price(1, 59)], timestamp=event["timestamp"])
    assert (send("m1", **event).json(), prices()) == (first, {1: 59})
    assert send("m1", rows=[price(1, 1)]).status_code == 409


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_in_any_order_the_latest_word_on_each_row_stands(send, order):
    send(rows=[price(number) for number in range(1, 71)], timestamp=ago(9))
    events = [
        {"timestamp": ago(3), "rows": [price(1, 10), price(2, 10), price(77, 10)], "deleted": [key_of(price(3))]},
        {"timestamp": ago(2), "rows": [price(1, 20), price(3, 20)], "deleted": [key_of(price(77))]},
        {"timestamp": ago(1), "deleted": [key_of(price(2))]},
    ]
    assert [send(**events[index]).status_code for index in order] == [200] * 3
    assert prices() == {1: 20, 3: 20} | dict.fromkeys(range(4, 71), 49)


@pytest.mark.django_db(transaction=True)
def test_events_sent_at_once_are_each_applied_once(send):
    together, times = threading.Barrier(6), [ago(9 - number) for number in range(3)]

    def post(number):
        together.wait()
        try:
            return send(f"m{number}", timestamp=times[number], rows=[price(1, number), price(number + 2)]).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(post, [0, 1, 2] * 2)) == [200] * 6
    assert prices() == {1: 2, 2: 49, 3: 49, 4: 49}
    assert Revision.objects.filter(reason="Sync: prices").count() == 3


@pytest.mark.parametrize(
    "flaw", [{"secret": new_signing_secret()}, {"signed_at": timezone.now() - timedelta(hours=1)}, {"name": "other"}]
)
def test_only_a_fresh_event_signed_with_the_feeds_secret_is_taken(send, client, flaw):
    assert send(rows=[price(1)], **flaw).status_code == 401
    assert client.post("/api/v1/sync/prices", {"rows": [price(1)]}, "application/json").status_code == 401
    assert (prices(), Arrival.objects.count()) == ({}, 0)


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"rows": [price(1), price(2) | {"valid_from": "soon"}]}, "rows, row 2"),
        ({"rows": [price(1), price(2) | {"domain": "medical"}]}, "no domain"),
        ({"rows": [price(1), price(1, 50)]}, "differs from row 1"),
        ({"rows": [price(1)], "deleted": [key_of(price(1))]}, "among the rows too"),
        ({"rows": [price(1), price("\x00")]}, "NUL"),
        ({"rows": [price(1), {"name": "r", "kind": "forbidden", "when": {"text": "x"}}]}, "rows"),
        ({"rows": [price(1)] * 5001}, "5000"),
        ({"rows": "all"}, "list"),
        ({}, "or else `file`"),
        ({"rows": [price(1)], "timestamp": "2026-03-01T09:00:00"}, "offset"),
        ({"rows": [price(1)], "timestamp": "2999-03-01T09:00:00Z"}, "future"),
    ],
)
def test_a_bad_event_is_named_and_nothing_of_it_is_applied(send, event, cause):
    reply = send("m1", **event)
    assert (reply.status_code, cause in reply.json()["detail"], prices()) == (400, True, {}), reply.json()
    assert send("m1", rows=[price(1)]).status_code == 200


def test_a_file_outside_the_feeds_folder_is_never_asked_for(send, server, run_jobs):
    with http_server() as other:
        for url in f"{other.url}/exports/a.csv", f"{server.url}/a.csv", f"{server.url}/exports/../a.csv":
            assert send(file={"url": url, "sha256": "0" * 64}).status_code == 400
        run_jobs()
        assert other.received + server.received == []


def test_a_file_is_the_whole_table_and_touches_only_what_the_feed_sent(send, send_file, feed, server, add_fact):
    Feed.objects.update(secret=Secret.of("t0ken"))
    add_fact("KT-900", "price", "5", domain_id="technical")
    send(rows=[*FORTY, {"term": "KT-1"}], timestamp=ago(9))
    arrival = send_file(table([price(1, 59), *FORTY[2:]]), timestamp=ago(5))
    assert (arrival.report["counts"], arrival.report["unchanged"]) == ({"fact": {"changed": 1, "removed": 1}}, 38)
    assert (prices()[900], Term.objects.filter(term="KT-1").count()) == (5, 1)
    assert server.received[0].headers["Authorization"] == "Bearer t0ken"
    late = send(rows=[price(2), price(3, 1), price(77)], timestamp=ago(7)).json()
    assert (late["late"], late["counts"]) == (3, {})


@pytest.mark.parametrize(
    ("says", "cause"),
    [
        (Says(table([price(1, 1)])), "SHA-256"),
        (Says(hang_up=True), "could not be reached"),
        (Says(b"", 429, {"Retry-After": "1"}), "status 429"),
        (Says(b""), "expected form"),
        (Says(b"subject", headers={"Content-Length": 500}), "connection broke"),
    ],
)
def test_a_file_that_cannot_be_had_changes_nothing(send, send_file, says, cause):
    send(rows=[price(1)])
    arrival = send_file(table([price(1, 59)]), says)
    assert (arrival.state, cause in arrival.report["problems"][0], prices()) == ("failed", True, {1: 49})


def test_the_daily_comparison_catches_a_missed_event_and_undoes_no_newer_one(send, server, run_jobs):
    send(rows=[price(1), price(2)], timestamp=ago(90))
    send(rows=[price(2, 70), price(3)], timestamp=ago(1))
    exported = http_date(timezone.now().timestamp() - 600)
    server.says = Says(table([price(1, 59), price(2)]), headers={"Last-Modified": exported})
    for _ in range(2):
        compare_daily()
        run_jobs()
    assert (prices(), len(server.received)) == ({1: 59, 2: 70, 3: 49}, 1)


def test_an_error_page_in_place_of_the_table_deletes_nothing(send, server, run_jobs):
    send(rows=[price(1)])
    server.says = Says(b"<html><h1>Please sign in</h1></html>")
    compare_daily()
    run_jobs()
    assert (Arrival.objects.latest("pk").state, prices()) == ("failed", {1: 49})


def test_deleting_over_five_percent_waits_for_a_curator_who_is_told(send, signed_in, inbox, run_jobs):
    curator, outsider = signed_in("curator"), signed_in("curator", domains=["legal"])
    for person in curator.user, outsider.user:
        person.email = f"{person.username}@example.com"
        person.save()
    send(rows=FORTY, timestamp=ago(9))
    assert send(deleted=FORTY[-2:], timestamp=ago(8)).json()["state"] == "applied"
    held = send(rows=[price(9, 1), price(10, 1)], deleted=FORTY[:2], timestamp=ago(7))
    assert (held.status_code, held.json()["state"], set(prices().values()), len(prices())) == (202, "held", {49}, 38)
    run_jobs()
    assert [message["To"] for message in inbox] == [curator.user.email]
    send(rows=[price(10, 2)])
    address = f"/feeds/arrivals/{held.json()['id']}"
    assert outsider.post(address, {"apply": ""}).status_code == 404
    assert (address in curator.get("/feeds").text, "Apply all" in curator.get(address).text) == (True, True)
    curator.post(address, {"apply": ""})
    assert (len(prices()), prices()[9], prices()[10]) == (36, 1, 2)


def test_small_deletions_add_up_for_a_day_or_until_a_curator_approves(send, signed_in):
    send(rows=FORTY)
    replies = [send(deleted=[row]).json() for row in FORTY[:3]]
    assert [reply["state"] for reply in replies] == ["applied", "applied", "held"]
    signed_in("curator").post(f"/feeds/arrivals/{replies[-1]['id']}", {"apply": ""})
    assert [send(deleted=[row]).json()["state"] for row in FORTY[3:5]] == ["applied", "held"]
    Arrival.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert send(deleted=[FORTY[5]]).json()["state"] == "applied"


@pytest.mark.parametrize(("padding", "queues"), [(0, ["live"]), (1_000_000, ["live", "bulk"])])
def test_only_a_large_file_waits_its_turn_among_imports(send_file, padding, queues):
    assert send_file(table([price(1)]) + b"\n" * padding).state == "applied"
    assert [job.queue for job in Job.objects.filter(kind__startswith="sync").order_by("pk")] == queues


@pytest.mark.parametrize(("choice", "left"), [("apply", {1: 59}), ("decline", {1: 49, 2: 49})])
def test_a_held_file_is_decided_as_it_was_fetched(
    send, send_file, server, signed_in, django_capture_on_commit_callbacks, choice, left
):
    send(rows=FORTY[:2])
    held, curator = send_file(table([price(1, 59)])), signed_in("curator")
    server.says = Says(table([price(1, 1)]))
    with django_capture_on_commit_callbacks(execute=True):
        for pressed in choice, "apply":
            curator.post(f"/feeds/arrivals/{held.pk}", {pressed: ""})
    assert (prices(), default_storage.exists(held.file)) == (left, False)


def test_it_finds_the_past_answers_and_open_items_that_a_change_affects(send, verify, api, run_jobs, signed_in):
    send(rows=[*FORTY, {"term": "KT-1", "aliases": "Kettle One"}])
    texts = [CLAIM, "The price of Kettle One is $59.", "The price of KT-3 is $49."]
    texts += ["KT-1 comes in green.", "The price of KT-2 is $49."]
    ids = [verify(text, "technical", deadline_ms=30_000)["id"] for text in texts]
    api.post(f"/api/v1/submissions/{ids[1]}/report", {"comment": "It was $59."})
    arrival = send(rows=[price(1, 59)], deleted=[price(3)]).json()["id"]
    trace_changes()
    run_jobs()
    found = {str(row.submission_id): (row.arrival_id, row.verdict) for row in Affected.objects.all()}
    verdicts = ["contradicted", "supported", "unverified"]
    assert found == {item: (arrival, verdict) for item, verdict in zip(ids, verdicts, strict=False)}
    page = fromstring(signed_in("curator").get(f"/feeds/arrivals/{arrival}").text)
    assert page.xpath("//td/a/@href")[0] == f"/queue/{ids[1]}"


def test_an_admin_adds_a_feed_and_sees_each_secret_once(signed_in, send):
    admin = signed_in("admin")
    assert signed_in("curator").get("/feeds/new").status_code == 403

    def shown(reply):
        return fromstring(reply.text).get_element_by_id("secret").text

    first = shown(admin.post("/feeds/new", filled(admin, "/feeds/new") | {"name": "stock"}))
    address = f"/feeds/{Feed.objects.get(name='stock').pk}"
    admin.post(address, filled(admin, address))
    assert first not in admin.get(address).text + admin.get("/feeds").text
    assert send(name="stock", secret=first, rows=[price(1)]).status_code == 200
    second = shown(admin.post(address, filled(admin, address) | {"rotate": ""}))
    assert [send(name="stock", secret=secret, rows=[]).status_code for secret in (first, second)] == [401, 200]
    admin.post(address, {"remove": ""})
    assert (send(name="stock", secret=second, rows=[]).status_code, prices()) == (401, {1: 49})
