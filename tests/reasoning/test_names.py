import pytest

from verification.anchoring.names import with_names


@pytest.mark.parametrize(
    ("text", "rigid", "vague"),
    [
        ("我想去北京协和医院看病，去年春天去过协和医院。", ["北京协和医院"], ["去年春天", "协和医院"]),
        ("请问厦门市思明区人民法院在哪？", ["厦门市思明区人民法院"], []),
        ("Is Seattle Children's Hospital in the US?", ["Seattle Children's Hospital", "United States"], []),
        ("The Billing Department wrote to us last spring.", [], ["Billing Department", "last spring"]),
        ("这家公司和银行都不管。", [], []),
    ],
)
def test_rigid_names_are_told_from_vague_ones(text, rigid, vague):
    found = with_names(text, [])
    assert [anchor.normal for anchor in found if anchor.confidence >= 0.95] == rigid
    assert [anchor.normal for anchor in found if anchor.confidence < 0.5] == vague


@pytest.mark.parametrize(
    ("query", "response", "correction"),
    [
        ("北京协和医院的门诊挂号时间是？", "上海瑞金医院的门诊挂号时间是早上。", "北京协和医院"),
        ("What is the sales tax rate in Texas?", "The sales tax rate in Nevada is set by the state.", "Texas"),
    ],
)
def test_an_answer_about_another_place_is_a_finding_but_no_proof(findings, query, response, correction):
    [finding] = findings(response, query)
    assert (finding.check, finding.correction, finding.proven) == ("query_anchors", correction, False)


@pytest.mark.parametrize(
    ("query", "response"),
    [
        ("协和医院的门诊挂号时间是？", "上海瑞金医院的门诊挂号时间是早上。"),
        ("What is the standard shipping time to the UK?", "The standard shipping time to Britain is a week."),
        ("Do you offer standard shipping to Spain?", "We offer standard shipping to France and Italy."),
        ("Do you offer standard shipping to Spain?", "We only offer standard shipping to France."),
        ("What is the sales tax rate in Texas?", "The sales tax rate in Dallas is set by the state."),
    ],
)
def test_a_vague_name_another_name_for_it_or_an_offer_is_none(findings, query, response):
    assert findings(response, query) == []


def test_the_anchor_route_gives_names_with_their_confidence_and_prompts_only_with_rigid_ones(api):
    briefing = api.post("/api/v1/anchor", {"query": "😀北京協和醫院和社区医院哪个好？"}).json()
    assert [(a["start"], a["text"], a["confidence"] >= 0.95) for a in briefing["anchors"]] == [
        (1, "北京協和醫院", True),
        (8, "社区医院", False),
    ]
    assert "北京協和醫院" in briefing["prompt"]
    assert "社区医院" not in briefing["prompt"]
