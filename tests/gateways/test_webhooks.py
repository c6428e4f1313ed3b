"""Events are verified as a receiver would verify them, by the standardwebhooks library."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from reviewapp.audit.models import Entry
from reviewapp.intake.orders import Order
from reviewapp.pipeline import accepting
from reviewapp.policies.store import change_policy
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.jobs import expire_holds
from reviewapp.review.models import Decision, Review
from reviewapp.review.reopening import report
from reviewapp.submissions.erasing import erase_user
from reviewapp.webhooks import endpoints, jobs, sending
from reviewapp.webhooks.models import Attempt, Delivery, Endpoint, Event
from reviewapp.webhooks.outcomes import WAITS
from tests.gateways.chat import RIGHT, WRONG
from tests.loopback import Says, http_server
from verification.answer import Answer

pytestmark = pytest.mark.usefixtures("facts")

APPROVE, REJECT = Choice(Decision.Kind.APPROVE), Choice(Decision.Kind.REJECT)


def subscribe(server, events=Event.values, **fields):
    server.endpoint = Endpoint(name="Shop", url=f"{server.url}/hook", events=events, **fields)
    server.secret = endpoints.save_endpoint(server.endpoint)
    return server


@pytest.fixture
def hook(server):
    return subscribe(server)


def arrived(server):
    """What the sender delivers now, verified, by type."""
    server.received.clear()
    sending.send_due()
    events = [Webhook(server.secret).verify(call.body, dict(call.headers)) for call in server.received]
    assert len({event["type"] for event in events}) == len(events)
    return {event["type"]: event["data"] for event in events}


def let_the_wait_pass():
    Delivery.objects.update(due_at=timezone.now())
    Endpoint.objects.update(paused_until=timezone.now())


def test_the_recipe_gives_a_reviewers_words_to_the_right_conversation_once(hook, held, make_user, recipe):
    item, sent, code = held(metadata={"conversation_id": "c-19"})["id"], [], {}
    decide(item, make_user("reviewer"), Choice(Decision.Kind.EDIT, "请联系客服。"))
    sending.send_due()
    exec(recipe("webhooks", "python"), code)
    for call in hook.received * 2:
        code["receive"](call.body, dict(call.headers), hook.secret, lambda to, **rest: sent.append((to, rest)))
    assert sent == [("c-19", {"replaces": item, "text": "请联系客服。"})]
    with pytest.raises(WebhookVerificationError):
        code["receive"](call.body + b" ", dict(call.headers), hook.secret, print)


def test_a_finished_check_is_announced_whichever_way_it_came_in(hook, verify, api, run_jobs):
    result = verify(WRONG, "technical")
    assert arrived(hook)["check.finished"]["verified_response"] == result["verified_response"]
    queued = api.post("/api/v1/submissions", {"response": RIGHT}).json()
    assert arrived(hook) == {}
    run_jobs()
    assert arrived(hook)["check.finished"]["id"] == queued["id"]


def test_an_expired_hold_is_announced_with_the_fallback(hook, held):
    message = held()["verified_response"]
    assert arrived(hook)["check.finished"]["reference"] in message
    Review.objects.update(due_at=timezone.now())
    expire_holds()
    data = arrived(hook)["hold.expired"]
    assert (data["action"], data["verified_response"][:5]) == ("block", "Sorry")


@pytest.mark.parametrize(
    ("response", "choice", "retracted"),
    [
        (RIGHT, APPROVE, False),
        (RIGHT, REJECT, True),
        (RIGHT, Choice(Decision.Kind.EDIT, "Ask your admin."), True),
        (WRONG, Choice(Decision.Kind.EDIT, RIGHT), False),  # The user has read this correction already.
        (WRONG, APPROVE, True),
    ],
)
def test_an_answer_is_retracted_only_if_its_words_change(hook, verify, api, make_user, response, choice, retracted):
    item = verify(response, "technical")["id"]
    report(item, api.key, "")
    arrived(hook)
    decide(item, make_user("reviewer"), choice)
    assert arrived(hook).keys() == {"review.decided", *["answer.retracted"] * retracted}


@pytest.mark.parametrize(
    ("risk", "response", "event"), [("low", WRONG, "answer.retracted"), ("high", RIGHT, "hold.lifted")]
)
def test_a_check_that_is_finished_later_says_what_it_changed(hook, run_jobs, risk, response, event):
    change_policy("technical", {"base_risk": risk}, None)
    accepting.verify(Order(Answer(response, domain="technical"), timezone.localdate(), deadline_ms=-1))
    arrived(hook)
    run_jobs()
    events = arrived(hook)
    assert events.keys() == {"check.finished", event}
    assert events[event]["verified_response"].startswith(RIGHT)


def test_an_event_is_stored_with_its_cause_or_not_at_all(server, held, make_user):
    subscribe(server, ["review.decided"])
    item = held()["id"]
    with transaction.atomic():
        decide(item, make_user("reviewer"), APPROVE)
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert arrived(server) == {}


def test_an_endpoint_hears_only_of_its_domains_and_its_key(server, verify, api, make_api):
    subscribe(server, domains=["technical"], key=api.key)
    verify(RIGHT, "legal")
    make_api().post("/api/v1/verify", {"response": RIGHT, "metadata": {"domain": "technical"}})
    own = verify(RIGHT, "technical")
    assert arrived(server)["check.finished"]["id"] == own["id"]


def test_a_failing_delivery_is_tried_for_three_days_and_can_then_be_resent(hook, verify, signed_in):
    hook.says, waited, ids = Says(status=500), timedelta(), set()
    verify(RIGHT)
    for _ in range(len(WAITS) + 1):
        assert arrived(hook)
        ids.add(hook.received[0].headers["webhook-id"])
        if (delivery := Delivery.objects.get()).state == "pending":
            waited += delivery.due_at - timezone.now()
        assert not arrived(hook)
        let_the_wait_pass()
    assert (delivery.state, waited.days, arrived(hook)) == ("failed", 3, {})
    admin, hook.says = signed_in("admin"), Says(status=204)
    assert "status 500" in admin.get(f"/webhooks/{hook.endpoint.pk}").text
    admin.post(f"/webhooks/{hook.endpoint.pk}/resend/{delivery.pk}")
    assert arrived(hook)
    assert (Delivery.objects.get().state, ids) == ("delivered", {hook.received[0].headers["webhook-id"]})


def test_a_redirect_is_a_failure_and_is_not_followed(hook, verify):
    with http_server() as elsewhere:
        hook.says = Says(status=307, headers={"Location": elsewhere.url})
        verify(RIGHT)
        sending.send_due()
        assert (elsewhere.received, Attempt.objects.get().status, Delivery.objects.get().state) == ([], 307, "pending")


def test_retry_after_pauses_the_whole_endpoint(hook, verify):
    hook.says = Says(status=429, headers={"Retry-After": "600"})
    verify(RIGHT)
    assert arrived(hook)
    assert Delivery.objects.get().due_at > timezone.now() + timedelta(seconds=500)
    verify(RIGHT)
    assert not arrived(hook)


@pytest.mark.parametrize(("status", "days_failing"), [(410, 0), (500, 4)])
def test_a_dead_endpoint_is_switched_off_and_admins_are_told(
    hook, verify, make_user, inbox, run_jobs, status, days_failing
):
    admin = make_user("admin")
    admin.email, hook.says = "admin@example.org", Says(status=status)
    admin.save()
    Endpoint.objects.update(failing_since=timezone.now() - timedelta(days_failing))
    verify(RIGHT)
    sending.send_due()
    run_jobs()
    assert not Endpoint.objects.get().enabled
    assert [message["To"] for message in inbox] == [admin.email]


def test_what_a_killed_sender_had_claimed_is_sent_when_its_claim_ends(hook, verify, run_jobs):
    verify(RIGHT)
    assert sending._claim(hook.endpoint, 1)
    assert not arrived(hook)
    let_the_wait_pass()
    jobs.wake_sender()
    run_jobs()
    assert (len(hook.received), Delivery.objects.get().state) == (1, "delivered")


def test_both_secrets_verify_for_a_day_after_a_change(hook, verify):
    new = endpoints.rotate_secret(hook.endpoint)
    verify(RIGHT)
    assert arrived(hook)
    assert Webhook(new).verify(hook.received[0].body, dict(hook.received[0].headers))
    Endpoint.objects.update(old_secret_until=timezone.now())
    verify(RIGHT)
    with pytest.raises(WebhookVerificationError):
        arrived(hook)


def test_erasure_and_age_remove_deliveries(hook, verify, run_jobs):
    for user in "U1", "U2":
        verify(RIGHT, metadata={"user_id": user})
    sending.send_due()
    erase_user("U1")
    assert '"U2"' in Delivery.objects.get().body
    long_ago = timezone.now() - jobs.KEPT - timedelta(1)
    Delivery.objects.update(created_at=long_ago, due_at=long_ago)
    jobs.trim_log()
    run_jobs()
    assert not Delivery.objects.exists()


def test_an_admin_adds_an_endpoint_and_sees_its_secret_once(server, signed_in):
    admin, form = signed_in("admin"), {"name": "Shop", "events": ["review.decided"], "enabled": "on"}
    assert "starts with http" in admin.post("/webhooks/new", form | {"url": "shop"}).text
    server.secret = admin.post("/webhooks/new", form | {"url": f"{server.url}/t0ken"}).context["secret"]
    endpoint = Endpoint.objects.get()
    admin.post(f"/webhooks/{endpoint.pk}/test")
    assert arrived(server) == {"webhook.test": {}}
    pages = [admin.get(f"/webhooks{path}").text for path in ("", f"/{endpoint.pk}", f"/{endpoint.pk}/edit")]
    assert all("Shop" in page and server.secret not in page for page in pages)
    assert server.secret not in endpoint.secret.sealed
    assert "t0ken" not in Entry.objects.get(action="webhook.saved").body
    admin.post(f"/webhooks/{endpoint.pk}/delete")
    assert not Endpoint.objects.exists()
