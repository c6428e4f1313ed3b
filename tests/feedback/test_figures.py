"""The figures behind tuning, go-live and the A/B page, against histories whose truth is known."""

import json
import random
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from reviewapp.policies.store import change_policy
from reviewapp.review.models import Review
from reviewapp.submissions.models import Submission
from verification.learning.estimates import proportion, quantile
from verification.learning.sampling import Cell, Sample
from verification.learning.tuning import curve, point_at
from verification.policy import Action, Policy

BAD_SUM = "The total is 3 + 4 = 8."


def cell(count, step, action, chance, *, drawn=True, wrong=None):
    return Cell(count, step, action, action, chance, drawn, wrong, error_found=action is not Action.PASS)


# Of 40 flagged, 30 were wrong. Of 1,000 passed, 20 were sampled and 1 of those was wrong, which stands for 50.
KNOWN = Sample(
    [
        cell(30, 45, Action.FLAG, 1, wrong=True),
        cell(10, 45, Action.FLAG, 1, wrong=False),
        cell(1, 15, Action.PASS, 0.02, wrong=True),
        cell(19, 2, Action.PASS, 0.02, wrong=False),
        cell(99, 15, Action.PASS, 0.02, drawn=False),
        cell(876, 2, Action.PASS, 0.02, drawn=False),
        cell(5, 2, Action.PASS, 0.02, drawn=False, wrong=True),
    ]
)


def test_the_catch_rate_is_corrected_for_sampling_and_ignores_complaints():
    point = point_at(None, KNOWN, Policy(), days=10)
    assert (point.caught.value, point.reviews_a_day) == pytest.approx((30 / 80, 6))


def test_a_lower_score_catches_more_for_more_reviews():
    points = [(p.review_from, round(p.caught.value, 3), round(p.reviews_a_day, 1)) for p in curve(KNOWN, Policy(), 10)]
    assert points == [(0.92, 0, 2.4), (0.9, 0.375, 6), (0.3, 1, 15.8), (0.04, 1, 104)]


def test_answers_that_no_review_speaks_for_lower_the_coverage():
    assert Sample([cell(10, 45, Action.FLAG, 1, wrong=True), cell(90, 2, Action.PASS, 0, drawn=False)]).coverage == 0.1


def test_intervals_hold_the_truth_about_as_often_as_they_claim():
    chance, held = random.Random(7), 0
    for _ in range(200):
        flagged = Counter(chance.random() < 0.7 for _ in range(100))
        sampled = Counter(chance.random() < 0.05 for _ in range(100))
        cells = [cell(count, 45, Action.FLAG, 1, wrong=wrong) for wrong, count in flagged.items()]
        cells += [cell(count, 2, Action.PASS, 0.1, wrong=wrong) for wrong, count in sampled.items()]
        sample = Sample([*cells, cell(900, 2, Action.PASS, 0.1, drawn=False)])
        delivered = sample.rate(lambda one: one.action is Action.PASS, wrong=True)
        held += delivered.low <= 50 / 1100 <= delivered.high
    assert held >= 184


def test_intervals_match_published_values():
    assert proportion(81, 263) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    assert proportion(56, 70).minus(proportion(48, 80)) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert quantile(range(101), 0.5) == (50, 40, 60)


def test_the_go_live_page_counts_adopted_suggestions_and_the_holds_to_expect(reviewed, verify, pages):
    change_policy("ecommerce", {"mode": "shadow", "shadow_sample": 1}, None)
    for edit in (BAD_SUM.replace("8", "7"), "It comes to seven."):
        assert reviewed(BAD_SUM, edit, domain="ecommerce", query="Refund?")["shadow_action"] == "hold"
    reviewed("Report fraud to your bank.", "approve", domain="ecommerce")
    verify("That may be fraud.", domain="ecommerce")
    outlook = pages.get("/policies/ecommerce/go-live").context["outlook"]
    assert (outlook.in_shadow, outlook.adopted.value, outlook.actions_a_day[Action.HOLD]) == (4, 0.5, 4)
    assert (outlook.reviews_a_day, outlook.hours_a_day) == pytest.approx((4, 8 / 60))


def test_the_comparison_tells_the_arms_apart(reviewed, pages):
    table = Policy().to_json()["table"] | {"unverified": dict.fromkeys(("low", "medium", "high"), "flag")}
    shares = {"low": 0.5, "medium": 1, "high": 1}
    change_policy("general", {"table": table, "enforced_share": shares, "flag_sample": 1, "shadow_sample": 1}, None)
    for user in range(20):
        reviewed("The tower is 90 metres tall.", "reject", metadata={"user_id": f"u{user}"})
    [low] = pages.get("/policies/general/comparison").context["comparisons"]
    delivered, complaints, false_alarms, *times = low.measures
    assert low.control.size + low.treatment.size == 20
    assert (delivered.control.value, delivered.treatment.value, delivered.difference.excludes_zero) == (1, 0, True)
    assert (complaints.difference.excludes_zero, false_alarms.treatment.value) == (False, 0)
    assert all(time.control.value > 0 for time in times)


def upload(pages, run_jobs, data):
    pages.post("/policies/ecommerce/go-live", {"file": SimpleUploadedFile("log", data)})
    run_jobs()
    return pages.get("/policies/ecommerce/go-live").context["loading"].result


def test_a_past_log_is_checked_in_shadow_and_its_complaints_are_queued(pages, run_jobs):
    change_policy("ecommerce", {"shadow_sample": 0, "pass_sample": 0}, None)
    table = "提问,回答,投诉,时间\r\n能退吗,我们保证退款。,,2026-03-01 09:30\r\n几点发货,下午三点发货。,说错了,\r\n"
    assert upload(pages, run_jobs, table.encode("gb18030")) == {"answers": 2, "complaints": 1}
    old = Submission.objects.earliest("created_at")
    assert (old.action, old.run.shadow_action, str(old.as_of)) == ("pass", "hold", "2026-03-01")
    assert Review.objects.get().reason == "report"


def test_a_log_with_a_bad_row_loads_nothing(pages, run_jobs):
    lines = [{"response": "Fine."}, {"query": "No answer"}, {"response": "Elsewhere.", "metadata": {"domain": "legal"}}]
    problems = upload(pages, run_jobs, "\n".join(map(json.dumps, lines)).encode())["problems"]
    assert [problem[:6] for problem in problems] == ["Row 2:", "Row 3:"]
    assert not Submission.objects.exists()


def test_exported_decisions_are_cases_that_check_reads(reviewed, tmp_path):
    reviewed(BAD_SUM, BAD_SUM.replace("8", "7"), domain="finance")
    reviewed("Hello there!", "approve")
    cases, results = tmp_path / "cases.jsonl", tmp_path / "results.jsonl"
    call_command("export", "cases", out=cases)
    call_command("check", str(cases), out=results, processes=1)
    read = [[json.loads(line) for line in file.read_text().splitlines()] for file in (cases, results)]
    assert [(case["label"], result["verdict"] == "contradicted") for case, result in zip(*read, strict=True)] == [
        ("faithful", False),
        ("hallucinated", True),
        ("faithful", False),
    ]
    assert read[0][1]["spans"] == [{"start": 21, "end": 22, "right": "7"}]


def test_the_topic_report_ranks_topics_and_quotes_nothing_personal(reviewed, pages, client, make_user):
    for watts in (300, 400):
        reviewed(f"=The Orbel Mixer uses {watts} W.", "=The Orbel Mixer uses 500 W.", query="Orbel Mixer power?")
    reviewed("The Tarn Kettle holds 3 litres.", "reject", query="Tarn Kettle size?")
    reviewed("Your order AB1234567 left on 3 May.", "Your order AB1234567 left on 5 May.")
    rows = b"".join(pages.get("/exports/topics.csv").streaming_content).decode("utf-8-sig").splitlines()
    assert [row.split(",")[:3] for row in rows[1:3]] == [
        ["Orbel Mixer", "general", "2"],
        ["Tarn Kettle", "general", "1"],
    ]
    assert ",'=The Orbel" in rows[1]
    assert "AB1234567" not in "".join(rows)
    client.force_login(make_user("curator", domains=["legal"]))
    assert b"".join(client.get("/exports/cases.jsonl").streaming_content) == b""
