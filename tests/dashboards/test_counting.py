"""The counts follow the rows, and every figure leads to the very answers that it counts."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from reviewapp.dashboards import counting
from reviewapp.dashboards.jobs import keep_counting
from reviewapp.dashboards.models import Bucket
from reviewapp.jobs.models import Job

VALUE = ("facts", "wrong_value")
SINCE_EVER = {"start": "2001-01-01", "end": "2999-01-01"}


def listed(pages, address, **query):
    ids, page = [], None
    while page is None or page.has_next:
        number = page.number + 1 if page else 1
        page = pages.get(address, {**query, "page": number}) if query else pages.get(f"{address}&page={number}")
        page = page.context["page"]
        ids += [answer.pk for answer in page]
    return ids


def test_a_real_answer_and_its_decision_are_counted_by_the_scheduled_job(verify, staff, pages, run_jobs):
    def errors():
        keep_counting()
        keep_counting()
        assert Job.objects.filter(kind="count_figures", state="queued").count() == 1
        run_jobs()
        return [(row.kind, row.total) for row in pages.get("/dashboards").context["heat"]]

    answer = verify("The total is 3 + 4 = 8.")["id"]
    assert errors() == errors() == [("wrong_calculation", 1)]
    [arithmetic] = [row for row in pages.get("/dashboards/checks").context["rows"] if row.hits]
    assert arithmetic.median.value > 0
    staff.post(f"/api/v1/submissions/{answer}/report", {"comment": "Is that right?"})
    staff.post(f"/api/v1/reviews/{answer}/decision", {"decision": "approve"})
    assert errors() == []


def test_an_old_hour_is_counted_again_when_one_of_its_answers_changes(history, shown, monkeypatch):
    monkeypatch.setattr(counting, "_OVERLAP", timedelta())
    reported, cleared, rechecked = (history.add(found=[VALUE], ago=timedelta(days))[0] for days in (3, 4, 5))
    history.queue(cleared)
    assert [shown()["period"].totals[figure] for figure in ("wrong", "sent")] == [3, 1]
    history.queue(reported, opened_at=timezone.now())
    history.decide(cleared, "approve")
    history.check([rechecked])
    history.add(ago=timedelta(days=6))  # As from an uploaded log.
    assert [shown()["period"].totals[figure] for figure in ("answers", "wrong", "sent")] == [4, 1, 2]


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "Asia/Kolkata"])
def test_days_are_the_sites_and_are_counted_anew_if_its_zone_changes(history, shown, settings, zone):
    history.add(found=[VALUE], ago=timedelta(days=3))
    shown()
    settings.TIME_ZONE = zone
    since_midnight = timezone.localtime() - timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    history.add(2, found=[VALUE], ago=since_midnight + timedelta(days=1, minutes=1))
    history.add(4, found=[VALUE], ago=since_midnight + timedelta(days=1, minutes=-1))
    assert [cell.errors for cell in shown()["heat"][0].cells] == [0, 0, 0, 1, 2, 4, 0]


def test_every_counted_figure_lists_exactly_its_answers(history, shown, pages):
    wrong = history.add(25, found=[VALUE], ago=timedelta(days=2), incomplete=['lookup:"库存"'])
    wrong += history.add(22, domain="legal", found=[VALUE], ago=timedelta(days=2))
    wrong += history.add(3, found=[VALUE], decision="reject", drawn=True, review_chance=1)
    history.add(5, found=[VALUE], decision="approve", quality=3)
    totals = shown()["period"].totals
    counts = {name: n for name, n in totals.items() if name.partition(":")[0] not in ("seconds", "quality", "minutes")}
    lists = {name: listed(pages, "/dashboards/answers", figure=name, **SINCE_EVER) for name in counts}
    assert {name: len(set(ids)) for name, ids in lists.items()} == counts
    assert sorted(lists["wrong"]) == sorted(answer.pk for answer in wrong)


def test_a_cell_of_the_heat_map_links_to_its_own_answers(history, shown, pages):
    inside = history.add(2, domain="legal", found=[VALUE], ago=timedelta(days=2))
    history.add(3, domain="legal", found=[VALUE])
    history.add(4, found=[VALUE], ago=timedelta(days=2))
    shown()
    [link] = re.findall(r'<td class="shade\d"><a href="([^"]+)"[^>]*>2</a>', pages.get("/dashboards").text)
    assert set(listed(pages, unescape(link))) == {answer.pk for answer in inside}


def test_people_see_only_their_own_domains(history, shown, client, make_user):
    history.add(2, domain="legal", found=[VALUE])
    history.add(3, domain="medical", found=[VALUE])
    shown()
    client.force_login(make_user("auditor", domains=["legal"]))
    assert [row.domain for row in client.get("/dashboards").context["heat"]] == ["legal"]
    assert len(listed(client, "/dashboards/answers", figure="wrong", **SINCE_EVER)) == 2
    assert client.get("/dashboards", {"domain": "medical"}).status_code == 403
    client.force_login(make_user("reviewer"))
    assert client.get("/dashboards/reviewers").status_code == 403


@pytest.mark.parametrize("change", [{"figure": "0"}, {"start": "soon"}, {"start": "0001-01-01"}, {"page": "0"}])
def test_an_address_that_makes_no_sense_is_refused(pages, change):
    assert pages.get("/dashboards/answers", {"figure": "wrong", **SINCE_EVER, **change}).status_code == 400


def test_what_no_page_reaches_is_not_kept(history, shown):
    history.add(ago=timedelta(days=100))
    shown()
    assert not Bucket.objects.exists()


def test_a_busy_hour_is_read_in_slices_and_each_answer_counts_once(history, monkeypatch):
    monkeypatch.setattr(counting, "ANSWERS_A_SLICE", 2)
    for _ in range(4):
        history.add(3, found=[VALUE])
    counting.count_up()
    assert sum(bucket.figures["kind:wrong_value"] for bucket in Bucket.objects.filter(daily=False)) == 12
