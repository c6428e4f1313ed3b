from dataclasses import replace
from datetime import UTC, datetime, time

import pytest

from verification.answer import Answer
from verification.assessment import Assessment, JudgedClaim
from verification.findings import Evidence, Finding, Kind, Origin, Verdict, worst
from verification.knowledge.rules import rule_from_json
from verification.policy import Policy, Risk, decide, default_policy
from verification.policy.hours import StaffedHours
from verification.policy.settings import GRADUAL_ROLLOUT
from verification.policy.stored import assessment_from_json, assessment_to_json
from verification.text.spans import Span

TEXT = "The kettle holds 12 litres."
MANUAL = (Evidence(Origin.FACT, "Kettle manual", "capacity: 2 litres"),)
PROVEN = Finding("facts", Span(17, 19), Verdict.CONTRADICTED, Kind.WRONG_VALUE, "It holds 2 litres.", MANUAL)
FIXABLE = replace(PROVEN, correction="2", safe=True)
GUESS = replace(PROVEN, proven=False, probability=0.6, kind=Kind.NOT_IN_CONTEXT, verdict=Verdict.UNSUPPORTED)
PROVISO = replace(PROVEN, span=Span(4, 10), verdict=Verdict.PARTIAL, kind=Kind.PROVISO_OMITTED)
DISPUTE = replace(PROVISO, verdict=Verdict.UNVERIFIED, kind=Kind.SOURCES_DISAGREE)


def assessed(*findings, rest=(Verdict.SUPPORTED,), language="en", incomplete=(), score=0.5):
    verdicts = [finding.verdict for finding in findings] + list(rest)
    return Assessment(
        language=language,
        verdict=worst(verdicts),
        claims=tuple(JudgedClaim(Span(0, 1), verdict) for verdict in verdicts),
        findings=findings,
        anchors=(),
        hallucination_score=score,
        confidence=0.5,
        corrections_hold=any(finding.safe for finding in findings),
        incomplete=incomplete,
        audit_log=({"step": "fact_check", "ms": 0.1},),
    )


def run(assessment=None, policy=None, response=TEXT, query="", submission="id-0123abcd", **metadata):
    return decide(Answer(response, query, metadata=metadata), assessment or assessed(), policy or Policy(), submission)


MANY = (Verdict.SUPPORTED,) * 24


@pytest.mark.parametrize(
    ("assessment", "actions"),
    [
        (assessed(), "pass pass pass"),
        (assessed(rest=[Verdict.UNVERIFIED]), "pass pass flag"),
        (assessed(PROVISO), "flag flag flag"),
        (assessed(incomplete=("facts",)), "flag flag hold"),
        (assessed(DISPUTE), "flag flag hold"),
        (assessed(replace(DISPUTE, kind=Kind.UNKNOWN_SOURCE)), "flag flag hold"),
        (assessed(GUESS, rest=MANY), "pass pass flag"),
        (assessed(GUESS, rest=MANY[:4]), "pass flag flag"),
        (assessed(GUESS, PROVISO, rest=MANY), "flag flag flag"),
        (assessed(replace(GUESS, kind=Kind.INVENTED_PROMISE), rest=MANY), "flag flag flag"),
        (assessed(replace(GUESS, probability=0.9)), "flag flag hold"),
        (assessed(FIXABLE), "correct correct hold"),
        (assessed(PROVISO, FIXABLE), "correct correct hold"),
        (assessed(DISPUTE, FIXABLE), "hold hold hold"),
        (assessed(FIXABLE, language="und"), "hold hold hold"),
        (assessed(PROVEN), "hold hold hold"),
    ],
)
def test_the_action_table(assessment, actions):
    assert [run(assessment, Policy(base_risk=risk)).action for risk in Risk] == actions.split()


@pytest.mark.parametrize(
    ("text", "risk"),
    [
        ("Can I return the lamp?", "high"),
        ("Shipping is free.", "high"),
        ("每日两次，每次1片。", "high"),
        ("孕妇禁用。", "high"),
        ("可以退貨吗", "high"),
        ("It is back in stock.", "medium"),
        ("The function returns a list; feel free to free up memory.", "low"),
        ("可以禁用缓存，保证金不变。", "low"),
    ],
)
def test_risk_words_in_query_or_answer_raise_the_risk(text, risk):
    assert run(query=text).risk == run(response=text).risk == risk


def test_an_admin_can_add_risk_words_and_switch_a_theme_off():
    policy = Policy().changed({"high_risk_words": ["kettle"], "risk_themes": {}})
    assert (run(policy=policy).risk, run(policy=policy, response="A refund.").risk) == ("high", "low")


def test_a_corrected_answer_says_what_was_changed_and_on_what_authority():
    evidence = (Evidence(Origin.FACT, "水壶说明书", "容量：2升"),)
    finding = replace(FIXABLE, span=Span(6, 8), evidence=evidence)
    result = run(assessed(finding, language="zh"), response="水壶的容量为12升。")
    assert result.verified_response == "水壶的容量为2升。\n\n【校验说明】原回答称“12升”，据《水壶说明书》应为“2升”。"
    assert result.suggested_response == "水壶的容量为2升。"
    assert "容量：2升" in result.retry_prompt


@pytest.mark.parametrize("language", ["zh", "en", "es", "de", "und"])
def test_a_hold_shows_a_reference_and_nothing_of_the_answer(language):
    result = run(assessed(PROVEN, language=language))
    assert "0123ABCD" in result.verified_response
    assert "12 litres" not in result.verified_response
    assert (result.queued.why, result.queued.budgeted, result.to_json()["state"]) == ("hold", False, "in_review")


def test_a_flagged_answer_is_never_rewritten_and_never_quotes_the_context():
    secret = (Evidence(Origin.CONTEXT, "context[0]", "staff only"),)
    result = run(assessed(replace(PROVISO, evidence=secret), replace(GUESS, correction="2", evidence=secret)))
    assert result.verified_response.startswith(f"{TEXT}\n\n[Please note]")
    assert "staff only" not in result.verified_response
    assert (result.queued.why, result.queued.budgeted) == ("error", True)


def test_shadow_mode_changes_nothing_and_says_what_it_would_have_done():
    result = run(assessed(PROVEN), Policy().changed({"mode": "shadow", "shadow_sample": 1}))
    assert (result.action, result.shadow_action, result.verified_response) == ("pass", "hold", TEXT)
    assert result.queued.why == "shadow"


def test_samples_are_drawn_repeatably_at_their_rate():
    drawn = [[n for n in range(1000) if run(policy=Policy(pass_sample=0.1), submission=str(n)).queued] for _ in "12"]
    assert drawn[0] == drawn[1]
    assert 70 < len(drawn[0]) < 130


def test_a_tuned_score_settles_what_is_queued_and_leaves_the_action():
    policy = Policy(review_from=0.4, pass_sample=0, flag_sample=0)
    doubtful, mild = run(assessed(score=0.45), policy), run(assessed(GUESS, score=0.35), policy)
    assert (doubtful.action, doubtful.queued.why, mild.action, mild.queued) == ("pass", "error", "flag", None)


@pytest.mark.parametrize(
    ("response", "metadata", "action"),
    [
        ("我们会为您退款。", {"order_amount": 620}, "hold"),
        ("我们会为您退款。", {"order_amount": "620"}, "hold"),
        ("我们会为您退款。", {"order_amount": "six hundred"}, "hold"),
        ("我们会为您退款。", {"order_amount": 500, "refund_count": 3}, "pass"),
        ("我们会为您退款。", {}, "pass"),
        ("You will be compensated.", {"refund_count": "4"}, "hold"),
        ("It comes in blue.", {"order_amount": 9000, "refund_count": "?"}, "pass"),
        ("This looks like fraud.", {}, "hold"),
        ("我们保证退款。", {}, "hold"),
        ("我们不保证退款。", {}, "pass"),
    ],
)
def test_the_shipped_shop_gates(response, metadata, action):
    assert run(policy=default_policy("ecommerce"), response=response, **metadata).action == action


def gate(when, **effect):
    field, op, value = when
    return rule_from_json({"name": "g", "kind": "gate", "when": {"field": field, "op": op, "value": value}, **effect})


def test_a_gate_can_send_every_high_risk_answer_to_people_even_if_another_gate_raised_the_risk():
    gates = (gate(("risk", "eq", "high"), action="hold"), gate(("metadata.vip", "eq", True), risk="high"))
    assert [run(policy=Policy(gates=gates), vip=vip).action for vip in ("true", False)] == ["hold", "pass"]


def test_a_shadow_gate_is_counted_and_changes_nothing():
    result = run(policy=Policy(gates=(gate(("text", "contains", "kettle"), action="block", status="shadow"),)))
    assert (result.action, len(result.ruling.gates)) == ("pass", 1)


def test_a_blocking_gate_that_cannot_be_evaluated_holds_instead():
    policy = Policy(gates=(gate(("metadata.age", "lt", 18), action="block"),), fallback_texts={"en": "Ask us."})
    blocked, unsure = run(policy=policy, age=9), run(policy=policy, age="young")
    assert (blocked.verified_response, blocked.queued, unsure.action) == ("Ask us.", None, "hold")


def enforced_users(share, assessment):
    policy = Policy(enforced_share=dict.fromkeys(Risk, share))
    return {user for user in range(500) if run(assessment, policy, user_id=user).action != "pass"}


def test_raising_the_enforced_share_only_adds_users():
    few, more = enforced_users(0.05, assessed(GUESS)), enforced_users(0.3, assessed(GUESS))
    assert few < more
    assert 120 < len(more) < 180


def test_proven_errors_gates_and_requests_with_no_user_are_enforced_whatever_the_share():
    nobody = replace(default_policy("ecommerce"), enforced_share=dict.fromkeys(GRADUAL_ROLLOUT, 0.0))
    assert run(assessed(GUESS), nobody, user_id="u").shadow_action == "flag"
    assert run(assessed(GUESS), nobody).action == "flag"
    assert run(assessed(PROVEN), nobody, user_id="u").action == "hold"
    assert run(policy=nobody, response="File a lawsuit.", user_id="u").action == "hold"


def test_an_assessment_survives_storage():
    assessment = assessed(PROVISO, FIXABLE, incomplete=("library",))
    assert assessment_from_json(assessment_to_json(assessment)) == assessment


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"pass_sample": 2}, "pass_sample"),
        ({"hold_minute": 5}, "unknown key"),
        ({"enforced_share": {"low": 1}}, "low, medium and high"),
        ({"table": Policy().to_json()["table"] | {"proven": dict.fromkeys(Risk, "correct")}}, "safe correction"),
        ({"staffed_hours": {"time_zone": "Mars/Olympus"}}, "time zone"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Policy().changed(settings)


def test_a_night_shift_runs_into_the_next_day():
    friday_nights = StaffedHours((4,), time(22), time(6), "Asia/Shanghai")
    saturday_dawn, saturday_noon = (datetime(2026, 1, *at, tzinfo=UTC) for at in ((2, 21), (3, 4)))
    assert friday_nights.covers(saturday_dawn)
    assert friday_nights.next_staffed(saturday_noon) == datetime(2026, 1, 9, 14, tzinfo=UTC)
