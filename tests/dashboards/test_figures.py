from datetime import timedelta

import pytest
from django.utils import timezone

from anchors.changes import ChangeSet
from anchors.models import Fact, Term
from reviewapp.dashboards.unknown_names import survey
from reviewapp.feedback.proposals.gathering import propose_term
from reviewapp.submissions.erasing import erase_older_than

VALUE, NAME = ("facts", "wrong_value"), ("context", "wrong_entity")
DAY = timedelta(days=1)
SAMPLED, ALWAYS = {"review_chance": 0.1, "drawn": True}, {"review_chance": 1, "drawn": True}


def indicators(context):
    return {card.indicator.name: (card.text, card.tone) for card in context["cards"]}


def test_four_indicators_of_a_known_day(history, shown):
    history.add(30, milliseconds=1000, quality=4.5)
    history.add(4, found=[VALUE], milliseconds=3000, quality=2, review="open")
    history.add(2, found=[VALUE], milliseconds=3000, decision="approve")  # False alarms.
    history.add(1, milliseconds=3000, decision="reject")  # Missed by the checks.
    history.add(3, milliseconds=3000, review="overflow")
    history.add(50, found=[VALUE], ago=8 * DAY)
    assert indicators(shown()) == {
        "hallucination_rate": ("12.5%", "warn"),
        "review_share": ("17.5%", "warn"),
        "quality_score": ("4.21", "good"),
        "response_seconds": ("1.500 s", "good"),
        "interception_rate": ("", ""),
    }
    assert indicators(shown(days=30))["hallucination_rate"] == ("61.1%", "bad")


def test_too_little_data_reads_as_that_and_not_as_zero(history, shown, pages):
    history.add(29)
    assert set(indicators(shown()).values()) == {("", "")}
    assert pages.get("/dashboards").text.count("Too little data") == 5
    history.add(1)
    assert indicators(shown())["hallucination_rate"] == ("0.0%", "good")


def test_the_wait_for_a_worker_counts_as_response_time_but_not_for_an_uploaded_log(history, shown, api):
    at = timezone.now() - timedelta(minutes=5)
    history.add(30, ago=timedelta(seconds=312), key=api.key, created_at=at, milliseconds=10)
    history.add(30, ago=3 * DAY, milliseconds=0)
    assert float(indicators(shown())["response_seconds"][0].split()[0]) == pytest.approx(6, abs=0.5)


def test_interception_is_corrected_for_sampling_and_needs_passes_that_were_reviewed(history, shown):
    history.add(30, found=[VALUE], decision="reject", **ALWAYS)
    history.add(175, review_chance=0.1)
    assert indicators(shown())["interception_rate"] == ("", "")
    history.add(19, decision="approve", **SAMPLED)
    history.add(1, decision="edit", **SAMPLED)  # One of 20 drawn from 200 passes, so it stands for 10.
    history.add(5, decision="reject", review_chance=0.1)  # Complaints are no sample.
    assert indicators(shown())["interception_rate"] == ("75.0%", "bad")


def test_the_heat_map_places_errors_and_marks_the_top_three(history, shown):
    history.add(5, domain="legal", found=[VALUE, VALUE, NAME], ago=2 * DAY)
    history.add(1, domain="legal", found=[VALUE])
    history.add(3, domain="medical", decision="edit")
    history.add(2, domain="finance", found=[NAME], ago=6 * DAY)
    history.add(9, domain="finance", found=[VALUE], decision="approve")
    assert [(r.rank, r.domain, r.kind, r.total, [cell.errors for cell in r.cells]) for r in shown()["heat"]] == [
        (1, "legal", "wrong_value", 6, [0, 0, 0, 0, 5, 0, 1]),
        (2, "legal", "wrong_entity", 5, [0, 0, 0, 0, 5, 0, 0]),
        (3, "medical", "missed", 3, [0, 0, 0, 0, 0, 0, 3]),
        (None, "finance", "wrong_entity", 2, [2, 0, 0, 0, 0, 0, 0]),
    ]
    assert [(row.total, len(row.cells)) for row in shown(days=1, domain="legal")["heat"]] == [(1, 24)]
    assert [len(row.cells) for row in shown(days=91, domain="medical")["heat"]] == [13]


def test_each_checks_hits_precision_degraded_share_and_latency(history, shown):
    history.add(2, found=[VALUE], check_ms={"facts": 1})
    history.add(2, found=[VALUE], decision="reject", check_ms={"facts": 2})
    history.add(1, found=[VALUE], decision="approve", check_ms={"facts": 40})
    [both] = history.add(found=[VALUE, NAME], review="open")
    history.decide(both, "edit", stances={1: "dismissed"})
    history.check(history.add(4, incomplete=["context", "lookup:库存"]))  # Finished by a second run.
    rows = {row.name: row for row in shown("/checks")["rows"]}
    facts, context = rows["facts"], rows["context"]
    assert (facts.hits, facts.precision.value, facts.overruled, facts.degraded) == (6, 0.75, 1, 0)
    assert (facts.median.value, facts.slow.value) == (2, 40)
    assert (context.hits, context.precision.value, context.degraded, context.median) == (1, 0, 0.4, None)
    assert (rows["lookup:库存"].degraded, rows["arithmetic"].precision) == (0.4, None)


def test_knowledge_health(history, shown, admin, pages):
    today = timezone.localdate()
    soon = Fact(domain_id="general", subject="Tarn Kettle", attribute="price", value="9", valid_until=today + 3 * DAY)
    terms = [Term(domain_id="legal", term=f"t{days}", valid_until=today + days * DAY) for days in (-1, 30, 31)]
    ChangeSet.diff([soon, *terms]).apply(None)
    history.add(3, verdict="unverified", text="We sell the Orbel Mixer and the Tarn Kettle.", ago=2 * DAY)
    [answer] = history.add(1, text="We stock the Quagga Press.")
    history.add(8, text="Yes.")
    history.add(7, verdict="no_claims", text="Hello.")
    propose_term(answer, "Quagga Press", admin)
    survey()
    health = shown("/knowledge")
    assert (health["coverage"], health["proposals"], health["expiring_count"]) == (0.75, 1, 2)
    assert [entry.valid_until - today for entry in health["expiring"]] == [3 * DAY, 30 * DAY]
    assert [(row["name"], row["answers"]) for row in health["names"]] == [("Orbel Mixer", 3), ("Quagga Press", 1)]
    assert len(pages.get("/dashboards/names", {"name": "Orbel Mixer"}).context["page"]) == 3
    erase_older_than(1)
    assert [row["name"] for row in shown("/knowledge")["names"]] == ["Quagga Press"]


def test_sources_that_answers_cite_and_the_library_lacks_are_listed(history, shown):
    for answer in history.add(2, domain="legal", text="《星际通行法》", found=[("citations", "unknown_source")]):
        answer.run.findings.update(end=7)
    assert [len(source.answers) for source in shown("/knowledge")["sources"]] == [2]
    assert shown("/knowledge", domain="finance")["sources"] == []


def test_reviewers_backlog_time_to_decision_and_agreement(history, shown, admin, make_user):
    second, now = make_user("reviewer"), timezone.now()
    history.add(2, review="open", ago=2 * DAY)
    history.queue(history.add()[0], waiting=True, urgency=0)
    history.add(4, review="overflow")
    quick, slow, copied = history.add(3, found=[VALUE], ago=40 * DAY)  # Decisions count on the day that they are made.
    for answer, minutes in (quick, 2), (slow, 60), (copied, 9):
        history.queue(answer, opened_at=now - timedelta(minutes=minutes))
    history.decide(quick, "escalate", by=second, final=False)
    history.decide(quick, "reject", created_at=now)
    history.decide(slow, "edit", final=False)
    history.decide(slow, "approve", by=second, created_at=now)
    history.decide(copied, "reject", copied=True)
    page = shown("/reviewers")
    [queued], team = page["backlog"], page["team"]
    assert (queued["open"], queued["held"], queued["overdue"], round((now - queued["oldest"]) / DAY)) == (3, 1, 2, 2)
    assert (team.decisions, team.minutes, team.with_checks, team.with_colleagues) == (3, 31, 2 / 3, 0)
    assert [bar.amount for bar in page["waits"]] == [1, 0, 1, 0, 0]
    assert [(who, work.decisions, work.minutes, work.with_checks) for who, work in page["people"]] == [
        (admin, 2, 2, 1),
        (second, 1, 60, 0),
    ]


def test_a_first_decision_counts_nowhere_until_the_second_is_made(history, shown, admin, make_user):
    (answer,), first = history.add(found=[VALUE], ago=2 * DAY), make_user("reviewer")
    history.queue(answer, first_reviewer=first)
    history.decide(answer, "approve", by=first, stances={0: "dismissed"}, final=False, created_at=answer.created_at)
    assert (shown("/reviewers")["people"], shown()["period"].totals["wrong"]) == ([], 1)
    history.decide(answer, "approve")
    assert [who for who, _ in shown("/reviewers")["people"]] == [admin, first]
