"""Against real HTTP and SMTP servers."""

from datetime import timedelta

import pytest
from standardwebhooks import Webhook

from reviewapp.dashboards.alerts import review_alerts
from reviewapp.dashboards.counting import count_up
from reviewapp.dashboards.indicators import BY_NAME
from reviewapp.dashboards.models import Alert, Bucket
from reviewapp.jobs.models import Queue
from reviewapp.jobs.running import run_next
from reviewapp.webhooks.endpoints import save_endpoint
from reviewapp.webhooks.models import Endpoint, Event
from reviewapp.webhooks.sending import send_due
from tests.outside.conftest import inbox, server  # noqa: F401

VALUE = ("facts", "wrong_value")


@pytest.fixture
def told(server, inbox, make_user, run_jobs):  # noqa: F811
    """Counts, and gives the events and the emails that this led to."""
    secret = save_endpoint(Endpoint(name="Pager", url=server.url, events=[Event.ALERT_FIRED, Event.ALERT_RECOVERED]))
    for domain in "legal", "medical":
        user = make_user("admin", domains=[domain])
        user.email = f"{domain}@example.com"
        user.save()

    def tell():
        server.received.clear()
        inbox.clear()
        count_up()
        review_alerts()
        run_jobs()
        send_due()
        events = [Webhook(secret).verify(call.body, dict(call.headers)) for call in server.received]
        return [(e["type"], e["data"]["indicator"], e["data"]["value"]) for e in events], [
            (mail["To"], mail["Subject"]) for mail in inbox
        ]

    return tell


def test_an_alert_fires_once_and_reports_its_recovery_once(history, told, pages):
    history.add(20, domain="legal", found=[VALUE])
    assert told() == ([], [])  # Too few to go on.
    history.add(80, domain="legal")
    subject = "[Anchorwatch] Alert in legal: Hallucination rate is 20.0% (target < 10%)"
    assert told() == ([("alert.fired", "hallucination_rate", 0.2)], [("legal@example.com", subject)])
    assert told() == ([], [])
    assert "alerting since" in pages.get("/dashboards").text

    history.add(40, domain="legal")
    assert told() == ([], [])  # 14%: under the limit, but not by enough.
    history.add(60, domain="legal")
    events, [(_, subject)] = told()
    assert (events, "Recovered in legal" in subject) == ([("alert.recovered", "hallucination_rate", 0.1)], True)
    assert told() == ([], [])

    history.add(50, domain="legal", found=[VALUE])
    assert told()[0] == [("alert.fired", "hallucination_rate", 0.28)]


def test_too_little_data_is_no_recovery_and_an_old_day_no_alert(history, told):
    history.add(30, domain="medical", found=[VALUE], ago=timedelta(days=2))
    history.add(30, domain="legal", quality=3)
    assert told()[0] == [("alert.fired", "quality_score", 3)]
    Bucket.objects.update(figures={"answers": 5, "scored": 5, "quality": 25})
    review_alerts()
    assert Alert.objects.get().recovered_at is None


def test_an_email_that_the_server_refuses_is_sent_later(history, told, inbox, run_jobs):  # noqa: F811
    history.add(30, domain="legal", milliseconds=6000)
    count_up()
    review_alerts()
    inbox.refusal = "451 Try later"
    assert (bool(run_next(Queue.WEBHOOKS)), inbox) == (True, [])
    inbox.refusal = None
    run_jobs()
    assert "平均响应时间" in inbox[0].get_content()


@pytest.mark.parametrize(
    ("name", "bounds", "good", "at_limit", "past_it"),
    [
        ("hallucination_rate", "< 10% > 15%", 0.09, 0.15, 0.151),
        ("review_share", "5%–10% > 20%", 0.05, 0.2, 0.201),
        ("quality_score", "> 4.0 < 3.5", 4.1, 3.5, 3.49),
        ("response_seconds", "< 2 s > 5 s", 1.9, 5, 5.01),
        ("interception_rate", "> 95% < 90%", 0.96, 0.9, 0.899),
    ],
)
def test_each_indicators_target_and_limit(name, bounds, good, at_limit, past_it):
    indicator = BY_NAME[name]
    assert f"{indicator.target_text} {indicator.limit_text}" == bounds
    assert [indicator.tone(value) for value in (good, at_limit, past_it)] == ["good", "warn", "bad"]
