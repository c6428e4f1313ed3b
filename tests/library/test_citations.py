import pytest

from tests.library.samples import ACT, AMENDED, LEAFLET, ORDINANCE

LAW = "《青岚市码头管理条例》"
FILING = "码头经营人应当在取得经营许可之日起三十日内向港务机构备案。"
DUMPING = "任何单位和个人不得在码头水域倾倒垃圾或者排放油污。"
DAMAGE = "船舶靠泊时损坏码头设施，造成经营人损失的，船舶所有人应当承担赔偿责任。"
HEARING = "港务机构作出罚款决定前，应当听取当事人的陈述和申辩。"
NOTICE = "The operator shall notify the harbour authority of a breach within 48 hours after becoming aware of it."
REPEALED = "term,valid_until,replaced_by\n青岚市渡口管理办法,2021-06-30,青岚市码头管理条例\n"


@pytest.fixture(autouse=True)
def library(shelve):
    shelve({"law.md": ORDINANCE, "act.md": ACT, "leaflet.md": LEAFLET, "repealed.csv": REPEALED})


def found(result):
    return [(finding["kind"], finding["text"], finding["correction"]) for finding in result["findings"]]


@pytest.mark.parametrize(
    "answer",
    [
        f"{LAW}第二条规定：“{FILING}”",
        f"根据<青岚市码头管理条例>第2条，{FILING}",
        f"青岚市码头管理条例第二条规定，{FILING.replace('三十', '30')}",
        f"根据{LAW}（2021年）第四条之一，{DUMPING}",
        f"{LAW}第四条第二款规定：“{HEARING}”",
        f"{LAW}第二条规定：“{FILING}”该条例第五条规定：“{DAMAGE}”",
        f"根据{LAW}第二条、第五条，{FILING}",
        f"根据{LAW}第二条至第五条，{DUMPING}",
        f"{FILING[:-1]}（{LAW}第二条）。",
        f"根据{LAW}第二条，码头经营人取得经营许可后，应当在三十日内向港务机构备案。",
        f'Article 2(1) of the Harbour Data Act states: "{NOTICE}"',
        f"Under Harbour Data Act, Art. 2, t{NOTICE[1:].replace('shall', 'must')}",
        FILING,
        "根据《青岚平片说明书》，孕妇及哺乳期妇女禁用。",
    ],
)
def test_a_right_citation_is_supported_however_it_is_written(cite, answer):
    result = cite(answer)
    assert (result["verdict"], result["findings"], result["verified_response"]) == ("supported", [], answer)


@pytest.mark.parametrize(
    ("answer", "kind", "marked", "correction"),
    [
        (f"{LAW}第九条规定：“码头应当配备救生设备和消防器材。”", "no_such_article", "第九条", None),
        (f"{LAW}第二条规定：“{FILING}”同条例第十条规定了收费标准。", "no_such_article", "第十条", None),
        (f"{LAW}第二条第三款规定了备案的期限。", "no_such_article", "第二条第三款", None),
        (f"{LAW}第三条规定：“{FILING}”", "misnumbered", "第三条", "第二条"),
        (f"{LAW}第5条规定：“{DUMPING}”", "misnumbered", "第5条", "第4条之一"),
        (f"{LAW}第四条第一款规定：“{HEARING}”", "misnumbered", "第四条第一款", "第四条第二款"),
        (f"{LAW}第二条规定：“{FILING.replace('三十', '六十')}”", "wrong_value", "六十日", "三十日"),
        (f"{LAW}第二条规定：“{FILING.replace('应当', '可以')}”", "wrong_force", "可以", "应当"),
        (f"{LAW}第二条规定：“夜间航行的客船须悬挂红色信号灯。”", "misquoted", "夜间航行的客船须悬挂红色信号灯。", None),
        ("根据《青岚市渡口管理办法》第三条，渡船应当定期检验。", "repealed", "《青岚市渡口管理办法》", None),
        (f'Article 3 of the Harbour Data Act states: "{NOTICE}"', "misnumbered", "Article 3", "Article 2"),
        (f'Article 2 of the Harbour Data Act says: "{NOTICE.replace("48", "72")}"', "wrong_value", "72", "48"),
        (f'Article 2 of the Harbour Data Act says: "{NOTICE.replace("shall", "may")}"', "wrong_force", "may", "shall"),
        ("Article 14 of the Harbour Data Act sets the fines.", "no_such_article", "Article 14", None),
    ],
)
def test_each_fault_is_proven_and_told_apart(cite, answer, kind, marked, correction):
    result = cite(answer)
    assert found(result) == [(kind, marked, correction)]
    assert result["findings"][0]["proven"] and result["findings"][0]["evidence"]


def test_a_wrong_number_is_corrected_with_the_article_as_evidence(cite):
    result = cite(f"{LAW}第三条规定：“{FILING}”")
    assert (result["action"], result["suggested_response"]) == ("correct", f"{LAW}第二条规定：“{FILING}”")
    assert (result["findings"][0]["evidence"][0]["section"], result["findings"][0]["evidence"][0]["quote"]) == (
        "第二条",
        FILING,
    )


def test_a_proviso_left_out_is_partial(cite):
    result = cite(f"{LAW}第三条规定：“旅客可以在开航前解除客运合同，并要求退还票款。”")
    assert result["verdict"] == "partial" and "持团体票的旅客除外" in result["findings"][0]["message"]


def test_a_repealed_source_names_its_successor_and_is_never_swapped(cite):
    answer = "根据《青岚市渡口管理办法》第三条，渡船应当定期检验。"
    result = cite(answer)
    assert LAW in result["findings"][0]["message"] and result["suggested_response"] is None
    assert cite(answer, as_of="2020-01-01")["verdict"] == "unverified"
    assert "repealed" not in [kind for kind, *_ in found(cite(f"{answer}该办法已经废止。"))]


def test_a_number_that_the_answer_itself_denies_is_no_fault(cite):
    assert found(cite(f"{LAW}没有第九十条。")) == found(cite(f"并不存在{LAW}第九十条。")) == []


def test_a_missing_number_proves_nothing_of_a_work_that_is_not_whole(shelve, cite):
    shelve({"part.md": "# 云溪县林地条例\n\n第七条 林地应当登记。\n\n第九条 林木不得擅自采伐。"})
    result = cite("根据《云溪县林地条例》第八条，林地可以出租。")
    assert (result["verdict"], found(result)) == ("unverified", [("unknown_source", "第八条", None)])


def test_a_source_outside_the_library_is_unverified(cite):
    result = cite("根据《云溪县灯塔条例》第八条，灯塔应当每年检修。")
    assert (result["verdict"], found(result)) == ("unverified", [("unknown_source", "《云溪县灯塔条例》", None)])


def test_another_domain_does_not_see_the_library(cite):
    assert cite(f"{LAW}第二条规定：“{FILING}”", domain="finance")["verdict"] == "unverified"
    assert cite(FILING, domain="finance")["verdict"] == "unverified"


def test_an_answer_is_judged_by_the_version_that_it_names_else_by_the_one_in_force(shelve, cite):
    shelve({"amended.md": AMENDED})
    answer = f"{LAW}第二条规定：“{FILING}”"
    assert cite(answer, as_of="2024-12-31")["verdict"] == "supported"  # Adopted by then, but not yet in effect.
    assert cite(answer.replace("》", "》（2021年）"))["verdict"] == "supported"
    result = cite(answer, as_of="2025-01-01")
    assert (found(result)[0][0], result["suggested_response"]) == ("superseded", None)


def test_an_uncited_claim_is_flagged_but_never_rewritten(cite):
    result = cite(FILING.replace("三十", "六十"))
    assert (found(result), result["findings"][0]["proven"]) == ([("wrong_value", "六十日", "三十日")], False)
    assert result["action"] != "correct"
    assert cite("灯塔的看守人每隔两周轮换一次，并且由县政府发给津贴。")["verdict"] == "unverified"


def test_where_the_context_sides_with_the_answer_a_person_decides(cite):
    wrong = FILING.replace("三十", "六十")
    result = cite(f"{LAW}第二条规定：“{wrong}”", context=[wrong])
    assert ("sources_disagree", "六十日", None) in found(result) and result["action"] != "correct"


@pytest.mark.parametrize(
    ("answer", "kind", "marked"),
    [
        ("根据《青岚平片说明书》，本品有效期为24个月。", "wrong_value", "24"),
        ("青岚平片成人每次服用50毫克。", "wrong_value", "50"),
        ("根据《青岚平片说明书》，孕妇可以服用。", "wrong_polarity", "孕妇可以服用"),
        ("根据《青岚平片说明书》，哺乳期妇女慎用。", "wrong_polarity", "慎用"),
        ("Under Article 2 of the Harbour Data Act, a breach has to be reported in 72 hours.", "wrong_value", "72"),
        (
            f"根据{LAW}第五条，学校应当每年组织学生参加音乐和美术比赛。",
            "misquoted",
            "学校应当每年组织学生参加音乐和美术比赛",
        ),
    ],
)
def test_a_claim_in_other_words_is_flagged_and_not_rewritten(cite, answer, kind, marked):
    result = cite(answer)
    assert [(kind_found, text.strip("，。")) for kind_found, text, _ in found(result)] == [(kind, marked)]
    assert result["action"] != "correct"


def test_advice_drawn_from_an_article_is_no_fault(cite):
    assert found(cite(f"根据{LAW}第五条，您可以先拍照留存，再找对方商量，谈不拢就起诉。")) == []


def test_a_condition_cut_from_a_sentence_is_partial(cite):
    result = cite(f"{LAW}第五条规定，船舶靠泊时损坏码头设施，船舶所有人应当承担赔偿责任。")
    assert result["verdict"] == "partial" and "造成经营人损失的" in result["findings"][0]["message"]


def test_a_sources_own_cross_references_and_logic_are_not_the_answers(shelve, cite):
    article = "在本市从事货运，依照《云溪县运输条例》第九条办理，适用本细则；在本市从事客运，不适用本细则。"
    shelve({"rules.md": f"# 青岚市货运细则\n\n第一条 {article}\n\n第二条 货车应当按照核定的吨位装载。"})
    assert cite(f"《青岚市货运细则》\n第一条 {article}")["findings"] == []
    assert found(cite(f"“{article}”（《青岚市货运细则》第二条）")) == [("misnumbered", "第二条", "第一条")]


def test_an_articles_conditions_are_listed_only_if_it_is_the_one_that_was_quoted(cite):
    def listed(quoted):
        result = cite(f"{LAW}第五条规定：“{quoted}”因此，您应当赔偿。", query="我需要赔偿吗？")
        return [article["section"] for article in result["audit_log"][1]["articles"]]

    assert listed(DAMAGE) == ["第五条"]
    assert listed(DUMPING) == []
