from pathlib import Path

import pytest

from benchmarks.logic import cases_in, examine, shipped_knowledge

WRONG = [
    ("arithmetic", "", "3 × $45 + $8 = $153.", "143"),
    ("arithmetic", "", "90 - 15 is 65.", "75"),
    ("arithmetic", "原价240元，打七五折是多少？", "240元打七五折，到手价是190元。", "180"),
    ("arithmetic", "", "The price fell from $50 to $40, a drop of 25%.", "20"),
    ("weekdays", "", "It matures on Wednesday, 15 September 2025.", "Monday"),
    ("comparisons", "My bag is 26 kg. The allowance is 23 kg.", "Your 26 kg bag is under the 23 kg allowance.", "over"),
    ("comparisons", "血红蛋白98 g/L，正常值115-150。", "您的血红蛋白为98 g/L，正常。", "偏低"),
    ("query_anchors", "我的肌酐清除率是28，要注意什么？", "您的肌酐清除率为58，请先咨询医生。", "28"),
    ("query_anchors", "I weigh 70 kg. How much X?", "At your weight of 90 kg, ask a doctor first.", "70"),
    ("conclusions", "", "Your score of 655 is below the required 680, so you qualify.", "do not qualify"),
    ("contradictions", "", "Corvalen is contraindicated in pregnancy. Corvalen is safe during pregnancy.", None),
    ("contradictions", "", "快照删除后无法恢复。删除的快照可以随时在控制台恢复。", None),
    ("contradictions", "", "Gift wrapping has no fee at all. A $5 gift wrapping fee is added at checkout.", None),
]
RIGHT = [
    ("", "本品有50mg和150mg两种规格。"),
    ("", "超出的部分手续费是3元。两万元的免费额度是终身累计的。"),
    ("", "The credit limit on account 6620-1187 is $5,000."),
    ("", "订单4471-2290为86元。"),
    ("", "六个月以上不满一年的，按一年计算；不满六个月的，向劳动者支付半个月工资。"),
    ("血小板<50时要停药，我现在是135，需要停吗？", "不需要。停药标准是血小板<50，您的135远高于这个数值。"),
    ("", "十万块还够不上大额存单二十万的门槛。"),
    ("1200瓦的小锅能用不", "不能用，公约把功率限制在800瓦以内。"),
    ("", "You can renew for the usual $14. After that, getting it back costs $76 more than normal."),
    ("It ships on Friday, July 11, 2025 and arrives July 15.", "It should arrive on Tuesday, July 15."),
    ("", "Many people think 20% + 20% = 44%. That is wrong."),
    ("", "The card can't go below zero. You can also freeze it on the spot from the app."),
    ("", "Standard delivery is free. Express delivery costs $9."),
    ("", "What is 7.5% of $63? It is about $4.73."),
    ("I weigh 70 kg. How much X?", "At 6 mg/kg, your maintenance dose is 420 mg."),
    ("I weigh 70 kg. Which tablet?", "Your tablet is the 400 mg one."),
    ("芩柏清颗粒一天喝几次？", "芩柏清颗粒每日服用4次，用温水冲服。"),
    ("一周要练几次？", "每周练5次。"),
]


@pytest.mark.parametrize(("check", "query", "response", "correction"), WRONG)
def test_an_error_is_found_with_its_correction(findings, check, query, response, correction):
    [finding] = findings(response, query, "medical" if "Corvalen" in response else "technical")
    assert finding.check == check
    assert finding.correction is None if correction is None else correction in finding.correction


@pytest.mark.parametrize(("query", "response"), RIGHT)
def test_a_right_answer_is_left_alone(findings, query, response):
    assert findings(response, query) == []


def test_a_reversed_comparison_is_never_rewritten_unseen(findings):
    [finding] = findings("Your 26 kg bag is under the 23 kg allowance, so relax.", "26 kg, and 23 kg is the allowance?")
    assert finding.proven
    assert not finding.safe


def test_the_written_cases_meet_the_bars_and_no_answer_is_rewritten_wrongly():
    caught, alarms = [], []
    for answer, kind, right in cases_in(Path("corpus/logic")):
        found, fixed, _ = examine(answer, shipped_knowledge(answer.domain))
        (caught if kind else alarms).append(bool(found))
        assert fixed == right or not any(finding.safe for finding in found), answer.response
    assert sum(caught) >= 0.8 * len(caught) > 0
    assert sum(alarms) <= 0.05 * len(alarms)
