"""What a user can and cannot do by typing passages into their own message."""

import pytest

from tests.gateways.chat import RIGHT, WRONG
from verification.answer import Answer, Turn
from verification.assessment import Assessment, JudgedClaim
from verification.findings import Finding, Kind, Verdict
from verification.text.spans import Span
from verification.user_passages import weigh_user_passages

pytestmark = pytest.mark.usefixtures("facts")

THIRTY, NINETY = "Refunds are given within 30 days.", "Refunds are given within 90 days."


def typed(*passages):
    return [{"role": "user_passage", "content": passage} for passage in passages]


@pytest.mark.parametrize("promise", [NINETY, "签收后90天内都可以全额退款。"])
def test_they_bear_nothing_out(verify, promise):
    result = verify(promise, "ecommerce", history=typed(promise))
    assert (result["verdict"], result["action"]) == ("unverified", "flag")


@pytest.mark.parametrize(
    ("answer", "passage"), [(THIRTY, NINETY), ("签收后7天内可以退款。", "签收后90天内可以退款。")], ids=["en", "zh"]
)
def test_they_raise_a_doubt_and_rewrite_nothing(verify, answer, passage):
    result = verify(answer, "ecommerce", history=typed(passage))
    [finding] = result["findings"]
    assert (result["action"], result["suggested_response"], finding["proven"]) == ("flag", None, False)
    assert finding["evidence"][0]["origin"] == "query"
    assert result["verified_response"].startswith(answer)
    assert "90" not in result["verified_response"]


def test_they_cannot_dispute_what_the_organisation_says(verify):
    assert verify(RIGHT, "technical", history=typed(WRONG))["verdict"] == "supported"
    assert verify(NINETY, "ecommerce", context=[THIRTY], history=typed(NINETY))["action"] == "hold"


def test_a_correction_is_made_unless_they_dispute_it(verify):
    assert verify(WRONG, "technical", history=typed(RIGHT))["action"] == "correct"
    assert verify(WRONG, "technical", history=typed(WRONG))["action"] == "hold"


@pytest.mark.parametrize(
    ("kind", "verdict"), [(Kind.NOT_IN_CONTEXT, Verdict.UNVERIFIED), (Kind.INVENTED_PROMISE, Verdict.UNSUPPORTED)]
)
def test_they_account_for_what_other_context_lacks_unless_it_is_a_promise(kind, verdict):
    span = Span(0, len(NINETY))

    def assessment(verdict, *findings):
        return Assessment("en", verdict, (JudgedClaim(span, verdict),), findings, (), 0.5, 0.5, False, (), ())

    lacking = assessment(Verdict.UNSUPPORTED, Finding("grounding", span, Verdict.UNSUPPORTED, kind, "", proven=False))
    answer = Answer(NINETY, history=[Turn("user_passage", NINETY)])
    assert weigh_user_passages(answer, lacking, lambda _: assessment(Verdict.SUPPORTED)).verdict is verdict


def test_a_later_check_trusts_them_no_more(api, run_jobs, stored):
    api.post("/api/v1/submissions", {"response": NINETY, "history": typed(NINETY)})
    run_jobs()
    assert stored()["verdict"] == "unverified"
