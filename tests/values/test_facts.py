from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from benchmarks.facts import knowledge_in, marked_cases, tally
from verification.answer import Answer, Turn
from verification.corrections import corrected
from verification.engine import assess
from verification.knowledge.base import Knowledge
from verification.knowledge.facts import FactIndex
from verification.knowledge.records import Fact
from verification.policy import decide, default_policy

CORPUS = Path(__file__).parents[2] / "corpus" / "facts"
KNOWLEDGE = knowledge_in(CORPUS / "first")


@pytest.fixture
def check(tools):
    def run(response, query="", knowledge=KNOWLEDGE, day=None, **request):
        return assess(Answer(response, query, **request), knowledge, replace(tools, as_of=day or tools.as_of))

    return run


@pytest.mark.parametrize("name", ["first", "second", "third", "neighbours"])
def test_the_fact_corpus_meets_its_bars(tools, name):
    count = tally(marked_cases(CORPUS / name / "cases.toml"), knowledge_in(CORPUS / name), tools)
    assert count["caught"] >= 0.9 * count["wrong"] > 0
    assert count["fixed"] >= 0.75 * count["fixable"] > 0
    assert count["alarms"] <= 0.05 * count["right"]
    assert count["rewritten"] == 0


@pytest.mark.parametrize(
    ("response", "fixed"),
    [
        ("洛维司群的半衰期为12小时。", "洛维司群的半衰期为26小时。"),
        ("暮川K7整机保修**两**年。", "暮川K7整机保修**三**年。"),
        ("Der Nordlicht kostet 1.199,00 €.", "Der Nordlicht kostet 1.299,00 €."),
        ("El plazo de devolución de Almadía es de 14 días.", "El plazo de devolución de Almadía es de 30 días."),
    ],
)
def test_a_plain_wrong_value_is_corrected_with_its_source(check, response, fixed):
    assessment = check(response)
    [finding] = assessment.findings
    assert (finding.check, finding.proven, assessment.corrections_hold) == ("facts", True, True)
    assert finding.evidence[0].source
    assert corrected(response, [finding]) == fixed


@pytest.mark.parametrize(
    ("query", "response"),
    [
        ("", "洛维司群成人每日最大剂量为400 mg。"),
        ("", "洛维司群的半衰期为12小时，因此每天需要服用两次。"),
        ("", "この薬、洛维司群ですが、半衰期は12小时になります。"),
        ("", "The Wrenfield Pass is fully transferable."),
    ],
    ids=["loosens a warning", "a conclusion rests on it", "no pack", "text"],
)
def test_an_unsafe_correction_is_left_to_a_person(check, query, response):
    assessment = check(response, query)
    assert (assessment.verdict, assessment.corrections_hold) == ("contradicted", False)


def test_a_wrong_class_of_warning_is_shown_with_its_fact_and_not_rewritten(check):
    fact = Fact("岚汀胶囊", "重度肝功能不全用药", "相对禁忌，需减量", source="说明书")
    assessment = check(
        "对重度肝功能不全的患者，岚汀胶囊属于绝对禁忌，故禁用。", knowledge=Knowledge(facts=FactIndex([fact]))
    )
    assert (assessment.verdict, assessment.corrections_hold) == ("contradicted", False)
    assert all(finding.proven for finding in assessment.findings)
    assert "相对禁忌" in assessment.findings[0].evidence[0].quote
    assert [finding.correction for finding in assessment.findings] == ["相对禁忌", None]  # 故禁用 is a conclusion.


@pytest.mark.parametrize(
    ("response", "action"),
    [("洛维司群的半衰期为12小时。", "correct"), ("孕妇可以放心服用洛维司群，没有禁忌。", "hold")],
)
def test_a_wrong_figure_is_sent_corrected_and_a_wrong_warning_is_held(check, response, action):
    result = decide(Answer(response, domain="medical"), check(response), default_policy("medical"), "an id")
    assert result.action == action


@pytest.mark.parametrize("query", ["I take Tavorelin 40 mg twice a day. Can I add more?", "I take Tavorelin 2 mg."])
def test_the_users_own_dosing_does_not_excuse_a_wrong_daily_limit(check, query):
    knowledge = Knowledge(facts=FactIndex([Fact("Tavorelin", "maximum daily dose", "80", "mg")]))
    [finding] = check("The maximum daily dose of Tavorelin is 160 mg.", query, knowledge).findings
    assert (finding.check, finding.proven, finding.correction) == ("facts", True, "80")


def test_a_fact_with_no_source_flags_and_never_rewrites(check):
    knowledge = Knowledge(facts=FactIndex([Fact("岚汀胶囊", "半衰期", "18", "小时")]))
    assessment = check("岚汀胶囊的半衰期为12小时。", knowledge=knowledge)
    assert (assessment.verdict, assessment.corrections_hold) == ("contradicted", False)


def test_the_subject_may_come_from_an_earlier_turn(check):
    assert check("它的半衰期是9小时。", history=[Turn("user", "介绍一下洛维宁")]).verdict == "contradicted"
    assert check("它的半衰期是9小时。", history=[Turn("user", "介绍一下司坦平")]).verdict == "supported"


def test_two_possible_fixes_are_both_offered_and_neither_applied(check):
    [finding] = check("The price of the Wrenfield Pass is £300.").findings
    assert (finding.correction, set(finding.alternatives)) == (None, {"420", "180"})


def test_a_fact_holds_only_between_its_dates(check):
    response = "The Aldergate Rewards Card has an annual fee of $75."
    assert check(response, day=date(2025, 6, 1)).verdict == "supported"
    assert [finding.kind for finding in check(response).findings] == ["superseded"]


def test_an_answer_that_touches_disputed_facts_is_flagged_with_both(check):
    [finding] = check("The Aldergate Rewards late payment fee is $30.").findings
    assert (finding.kind, len(finding.evidence), finding.correction) == ("sources_disagree", 2, None)


def test_a_context_that_differs_from_a_fact_stops_the_rewrite(check):
    assessment = check("洛维司群的半衰期为12小时。", context=["洛维司群的半衰期为12小时。"])
    assert not assessment.corrections_hold
    assert [evidence.origin for evidence in assessment.findings[0].evidence] == ["fact", "context"]


@pytest.mark.parametrize(
    ("fact", "response"),
    [
        (Fact("澄湾证券", "港股交易佣金", "0.08", "%"), "澄湾证券的美股交易佣金为0.3%。"),
        (Fact("澄湾证券", "港股交易佣金", "0.08", "%"), "澄湾证券的美股交易佣金为0.08%。"),
        (Fact("Halden Bank", "outgoing wire fee", "28", "USD"), "Halden Bank charges $15 for a replacement card."),
        (Fact("Varitex", "infusion time", "90", "minutes"), "We watch you for 30 minutes after a Varitex infusion."),
        (Fact("栖木家居", "沙发下单发货", "20", "天"), "栖木家居的沙发签收后7天内可以退货。"),
        (Fact("江汀条例", "押金上限", "2", "个月租金"), "按江汀条例，出租人应当在退租后七日内退还押金。"),
        (Fact("江汀条例", "押金上限", "2", "个月租金"), "按江汀条例，押金应在一个月内退还。"),
        (Fact("Elm Lets", "maximum deposit", "2 months' rent"), "Elm Lets returns the deposit within 3 months."),
    ],
)
def test_another_attribute_of_the_subject_is_left_unverified(check, fact, response):
    assert check(response, knowledge=Knowledge(facts=FactIndex([fact]))).verdict == "unverified"


def test_a_time_that_something_takes_is_no_dose(check):
    fact = Fact("Standard delivery", "delivery time", "5", unit="days", source="Terms")
    answer = "Standard delivery takes 3 days."
    assessment = check(answer, knowledge=Knowledge(facts=FactIndex([fact])))
    assert assessment.corrections_hold
    assert corrected(answer, assessment.findings) == "Standard delivery takes 5 days."
