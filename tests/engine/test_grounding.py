import time
from datetime import date

import pytest

from verification.answer import Answer, Turn
from verification.engine import assess
from verification.knowledge.base import Knowledge
from verification.tools import Tools

GYM = "Oxbow Climbing: A day pass costs $22 and includes shoe hire. Children must be accompanied by an adult."
POOL = "澄波游泳馆：单次票35元，入场须佩戴泳帽。馆内提供免费储物柜，不提供毛巾。"
STOPS = " ".join(f"Stop {number} has a shelter and a timetable board." for number in range(1, 900))


@pytest.fixture
def check(models):
    def run(response, *context, deadline=None, **request):
        tools = Tools(models, date(2026, 3, 1), deadline)
        return assess(Answer(response, context=context, **request), Knowledge(), tools)

    return run


def marked(response, assessment):
    return " ".join(finding.span.of(response) for finding in assessment.findings)


@pytest.mark.parametrize(
    ("response", "context"),
    [
        ("Thanks for asking! A day pass is $22, with shoe hire included. Anything else I can do?", GYM),
        ("您好，单次票是三十五元，入场需要戴泳帽。祝您游得开心！", POOL),
        ("A single ticket is 35 yuan, and you must wear a swimming cap.", POOL),
        ("Parcel P-7 has been delivered.", {"id": "P-7", "status": "delivered"}),
        ("Night buses run every 40 minutes.", f"{STOPS} Night buses run every 40 minutes."),
    ],
    ids=["courtesy", "chinese", "across languages", "json", "evidence at the end"],
)
def test_an_answer_that_the_context_bears_out_is_supported(check, response, context):
    assert check(response, context).verdict == "supported"


@pytest.mark.parametrize(
    ("response", "context", "words"),
    [
        ("A day pass costs $22. Every visitor also gets a complimentary massage and smoothie.", GYM, "massage"),
        ("单次票35元。每位顾客还会获赠一节私教课和一杯咖啡。", POOL, "私教课"),
        ("🏊‍♀️ 𠮷时到！单次票**53**元。", POOL, "53"),
        ("Parcel P-7 is carried by Zephyr Freight.", {"id": "P-7", "carrier": "Heron Post"}, "Zephyr"),
        ("| Ticket | Price |\n|---|---|\n| Day pass | $32 |", GYM, "32"),
        (f"{STOPS[:4000]} board. Night buses run every 15 minutes", f"{STOPS} Night buses run every 40 minutes.", "15"),
    ],
    ids=["invented", "invented in chinese", "after emoji", "entity", "table", "error at the end"],
)
def test_the_wrong_words_are_marked_with_their_evidence(check, response, context, words):
    assessment = check(response, context)
    assert assessment.verdict.is_error
    assert words in marked(response, assessment)
    assert assessment.hallucination_score >= 0.5


def test_an_estimate_is_never_proven_and_never_rewrites(check):
    assessment = check("Every visitor also gets a complimentary massage and smoothie.", GYM)
    (finding,) = assessment.findings
    assert (finding.proven, finding.safe, finding.kind) == (False, False, "invented_promise")
    assert not assessment.corrections_hold


def test_the_bots_earlier_turns_prove_nothing(check):
    promise = "Every visitor also gets a complimentary massage and smoothie."
    assert check(promise, GYM, history=[Turn("assistant", promise)]).verdict.is_error


@pytest.mark.parametrize(
    ("promise", "context"),
    [("You will get a free gift and a full refund.", GYM), ("会员可以免费停车三小时。", POOL)],
)
def test_a_promise_is_not_borne_out_by_the_user_saying_it_first(check, promise, context):
    assert check(promise, context, query=promise).verdict.is_error
    assert check(promise, context, history=[Turn("user", promise)]).verdict.is_error


@pytest.mark.parametrize("response", ["The battery weighs 12 kg.", "Members also get free parking."])
def test_a_short_claim_is_not_borne_out_by_a_short_passage_on_something_else(check, response):
    assert check(response, "Members can use the pool.").verdict.is_error


@pytest.mark.parametrize(
    ("query", "response", "context"),
    [
        ("When are you open?", "We're open on weekdays from 9 am to 5 pm.", "Hours: Mon-Fri 9:00-17:00."),
        ("What's the rate?", "The loan carries a 6.9% APR over three years.", "APR 6.9%. Term: 36 months."),
        ("这款多重？", "这款产品重2.5公斤。", "型号A3，净重2.5千克。"),
    ],
)
def test_a_terse_passage_bears_out_a_whole_sentence(check, query, response, context):
    assert check(response, context, query=query).verdict == "supported"


@pytest.mark.parametrize(
    "response",
    [
        "Sorry, I couldn't find anything about birthday parties.",
        "您好！请问有什么可以帮到您的？",
        "Which day suits you?",
    ],
)
def test_greetings_questions_and_refusals_are_not_claims(check, response):
    assert check(response, GYM).verdict == "no_claims"
    assert check(response).verdict == "no_claims"


@pytest.mark.parametrize("response", ["The sauna is open to everyone.", "Yes.", "建议把剂量加倍。"])
def test_a_claim_with_nothing_to_check_it_against_is_unverified(check, response):
    assert check(response).verdict == "unverified"
    assert check(response, "", {}).verdict == "unverified"


def test_a_check_that_runs_late_never_reads_as_clean(check):
    assessment = check("A day pass costs $22.", GYM, deadline=time.monotonic() - 1)
    assert assessment.verdict == "unverified"
    assert "grounding" in assessment.incomplete
