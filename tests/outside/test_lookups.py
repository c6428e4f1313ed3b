import threading
from dataclasses import replace
from datetime import timedelta
from time import time

import pytest
from django.db.models import F

from reviewapp.feedback.models import Proposal
from reviewapp.lookups.jobs import forget_old_replies
from reviewapp.lookups.models import Cached
from reviewapp.outbound.replies import CallFailed, Cause
from reviewapp.outbound.secrets import Secret
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision, Review
from reviewapp.submissions.erasing import erase_user
from tests.loopback import Says
from tests.outside.sources import connect

RIGHT, WRONG = "The price of KT-200 is $49.", "The price of KT-200 is $59."
OUTAGES = {
    "dead": (Says(hang_up=True), "unreachable"),
    "broken": (Says({"price": 49}, 500), "status"),
    "rate-limited": (Says({}, 429, {"Retry-After": "30"}), "status"),
    "redirected": (Says(b"", 302, {"Location": "/elsewhere"}), "status"),
    "proxy's 404": (Says(b"<h1>Not found</h1>", 404), "status"),
    "empty": (Says(b""), "malformed"),
    "cut off": (Says(b'{"price": 4'), "malformed"),
    "error as 200": (Says({"error": "try later"}), "malformed"),
}


@pytest.fixture
def ask(verify, no_samples):
    return lambda response, **fields: verify(response, "technical", **{"deadline_ms": 30_000} | fields)


@pytest.fixture
def shop(server, db):
    server.says = Says({"price": 49})
    return lambda **fields: connect(f"{server.url}/items/{{anchor}}", **fields)


def calls(result):
    return next(step["calls"] for step in result["audit_log"] if step["step"] == "lookups")


def age_cache(**by):
    Cached.objects.update(fetched_at=F("fetched_at") - timedelta(**by))


def test_a_fresh_value_supports_a_right_answer_and_corrects_a_wrong_one(shop, ask):
    shop()
    assert ask(RIGHT)["verdict"] == "supported"
    result = ask(WRONG)
    assert (result["action"], result["suggested_response"]) == ("correct", RIGHT)
    assert result["findings"][0]["evidence"][0]["source"] == "Price service"


def test_it_reads_chinese_answers(shop, ask):
    shop()
    assert ask("KT-200的价格是59美元。")["suggested_response"] == "KT-200的价格是49美元。"


@pytest.mark.parametrize("fields", [{"enabled": False}, {"domain_id": "legal"}, {"pattern": r"ZZ-\d+"}])
def test_a_lookup_that_is_off_or_not_triggered_makes_no_call(shop, ask, server, fields):
    shop(**fields)
    assert (ask(WRONG)["verdict"], server.received) == ("unverified", [])


def test_a_live_source_is_not_asked_about_another_day(shop, ask, server):
    shop()
    assert (ask(WRONG, as_of="2020-01-01")["verdict"], server.received) == ("unverified", [])


def test_the_cache_answers_until_it_is_old(shop, ask, server):
    shop()
    assert ([ask(RIGHT)["verdict"] for _ in range(3)], len(server.received)) == (["supported"] * 3, 1)
    age_cache(minutes=6)
    assert (ask(RIGHT)["verdict"], len(server.received)) == ("supported", 2)
    age_cache(hours=25)
    forget_old_replies()
    assert not Cached.objects.exists()


def test_an_answer_that_is_newer_than_the_cache_is_not_rewritten(shop, ask, server):
    shop()
    ask(RIGHT)
    server.says = Says({"price": 59})
    result = ask(WRONG)
    assert (result["verdict"], result["verified_response"]) == ("supported", WRONG)


def test_calls_are_made_at_once(shop, ask, server):
    shop()
    all_three = threading.Barrier(3, timeout=10)

    def once_all_have_asked(_request):
        all_three.wait()
        return Says({"price": 49})

    server.says = once_all_have_asked
    result = ask(" ".join(f"The price of KT-{number} is $49." for number in (100, 200, 300)))
    assert (result["verdict"], result["incomplete"]) == ("supported", [])


@pytest.mark.parametrize(("says", "cause"), OUTAGES.values(), ids=OUTAGES)
def test_an_outage_is_incomplete_and_never_no_such_record(shop, ask, server, says, cause):
    shop()
    server.says = says
    result = ask(RIGHT)
    assert (result["verdict"], result["incomplete"]) == ("unverified", ["lookup:prices"])
    assert [(call["outcome"], call["failure"]) for call in calls(result)] == [("unknown", cause)]
    assert (Cached.objects.count(), len(server.received)) == (0, 1)


@pytest.mark.parametrize("says", [Says([]), Says({"detail": "no such item"}, 404)])
def test_no_such_record_is_no_outage(shop, ask, server, says):
    lookup, server.says = shop(), says
    result = ask(RIGHT)
    assert (result["verdict"], result["incomplete"], calls(result)[0]["outcome"]) == ("unverified", [], "no_record")
    assert lookup.guard.health().failures == 0


def test_a_slow_source_times_out_and_a_job_finishes_the_check(shop, ask, server, api, run_jobs):
    shop(timeout_ms=50)
    server.says = Says({"price": 49}, after=20)
    result = ask(RIGHT)
    assert (result["incomplete"], calls(result)[0]["failure"]) == (["lookup:prices"], "timeout")
    server.says = Says({"price": 49}, after=0.1)
    run_jobs()
    finished = api.get(f"/api/v1/submissions/{result['id']}").json()
    assert (finished["verdict"], finished["incomplete"]) == ("supported", [])


def test_a_stale_value_is_shown_with_its_age_and_never_rewrites(shop, ask, server):
    shop()
    ask(RIGHT)
    age_cache(hours=3)
    server.says = Says({}, 503)
    result = ask(WRONG)
    (finding,) = result["findings"]
    assert (result["incomplete"], finding["proven"], finding["safe"]) == (["lookup:prices"], False, False)
    assert finding["evidence"][0]["source"] == "Price service, as cached 3 h ago"
    assert (result["action"], result["verified_response"][: len(WRONG)]) == ("flag", WRONG)
    assert ask(RIGHT)["verdict"] == "unverified"


def test_retry_after_and_the_bucket_keep_calls_from_the_source(shop, ask, server):
    lookup = shop(rate=0.001, burst=2, fresh_seconds=0)
    assert [calls(ask(RIGHT))[0].get("failure") for _ in range(3)] == [None, None, "throttled"]
    lookup.guard.reset()
    server.says = Says({}, 429, {"Retry-After": "600"})
    assert [calls(ask(RIGHT))[0].get("failure") for _ in range(2)] == ["status", "throttled"]
    assert len(server.received) == 3


def test_an_open_breaker_makes_no_call(shop, ask, server):
    guard = shop(cooldown_seconds=3600).guard
    for ago in range(20, 0, -1):
        replace(guard, clock=lambda ago=ago: time() - ago).record(CallFailed(Cause.TIMEOUT))
    result = ask(RIGHT)
    assert (result["incomplete"], calls(result)[0]["failure"], server.received) == (
        ["lookup:prices"],
        "breaker_open",
        [],
    )


@pytest.mark.parametrize("name", ["a/b", "a/../b", "..", "a%2Fb", "a;b", r"a\b"])
def test_a_name_cannot_leave_its_place_in_the_path(shop, ask, server, name):
    shop(pattern=r"KT-\S+")
    ask(f"The price of KT-{name} is $49, as for KT-7 today.")
    assert [request.target for request in server.received] == ["/items/KT-7"]


def test_a_name_stays_one_value_of_the_query(server, ask):
    connect(f"{server.url}/items?sku={{anchor}}&shop=1", pattern=r"KT-\S+")
    ask("The price of KT-1&shop=2#x?y@z is $49.")
    assert [(r.path, r.query) for r in server.received] == [("/items", {"sku": "KT-1&shop=2#x?y@z", "shop": "1"})]


@pytest.mark.parametrize(
    ("auth", "sent"),
    [
        ("bearer", lambda request: request.headers["Authorization"] == "Bearer s3cret"),
        ("basic", lambda request: request.headers["Authorization"] == "Basic czNjcmV0Og=="),
        ("header", lambda request: request.headers["key"] == "s3cret"),
        ("parameter", lambda request: request.query == {"key": "s3cret"}),
    ],
)
def test_the_secret_goes_to_the_source_and_into_no_result(shop, ask, server, auth, sent):
    shop(secret=Secret.of("s3cret"), auth=auth, auth_name="key")
    assert "s3cret" not in str(ask(WRONG))
    assert sent(server.received[0])


class TestOneCustomersData:
    TOTAL = "The total of SO-77 is $15."

    @pytest.fixture(autouse=True)
    def orders(self, server, db):
        server.says = Says({"customer": "ann", "total": 8341})
        total = {"attribute": "total", "value": "{total}", "unit": "USD"}
        connect(f"{server.url}/orders/{{anchor}}", [total], name="orders", pattern=r"SO-\d+", owner="customer")

    def test_it_is_quoted_to_its_owner_alone(self, ask, server):
        assert ask(self.TOTAL, metadata={"user_id": "ann"})["findings"][0]["correction"] in ("8341", "8,341")
        assert ask(self.TOTAL, metadata={"user_id": "bob"})["findings"] == []
        server.says = Says({}, 503)
        assert ask(self.TOTAL, metadata={"user_id": "cy"})["findings"] == []

    def test_with_no_user_id_nothing_is_asked(self, ask, server):
        assert (ask(self.TOTAL)["verdict"], server.received) == ("unverified", [])

    def test_erasure_reaches_the_cache(self, ask):
        for user in "ann", "bob":
            ask(self.TOTAL, metadata={"user_id": user})
        erase_user("ann")
        assert list(Cached.objects.values_list("user_id", flat=True)) == ["bob"]

    def test_a_reviewers_edit_is_neither_learned_nor_offered_for_another_customer(
        self, ask, api, server, make_user, run_jobs
    ):
        server.says = Says([])
        first, second = (ask(self.TOTAL, metadata={"user_id": user})["id"] for user in ("ann", "bob"))
        for item in first, second:
            api.post(f"/api/v1/submissions/{item}/report", {"comment": "Wrong."})
        assert len(set(Review.objects.values_list("mistake", flat=True))) == 2
        decide(first, make_user("reviewer"), Choice(Decision.Kind.EDIT, "The total of SO-77 is $8341."))
        run_jobs()
        assert not Proposal.objects.exists()
