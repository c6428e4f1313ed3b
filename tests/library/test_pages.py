import re
from html import unescape

import pymupdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from anchors.models import Work
from reviewapp.audit.models import Entry
from reviewapp.submissions.models import SubmissionText
from tests.library.samples import ORDINANCE, ordinance_pdf

FILING = "码头经营人应当在取得经营许可之日起三十日内向港务机构备案。"
SHORT_NAME = f"根据《码头条例》第二条，{FILING}"


@pytest.fixture
def work(shelve):
    shelve({"law.md": ORDINANCE})
    return Work.objects.get()


@pytest.fixture
def curator(signed_in):
    return signed_in("curator", domains=["legal"])


def edit(curator, work, **fields):
    given = {name: value or "" for name, value in work.content().items()} | {"domain": "legal"}
    return curator.post(f"/library/{work.pk}", given | {"based_on": work.revision_id} | fields)


def test_an_upload_is_previewed_and_then_imported_by_jobs(curator, run_jobs):
    upload = SimpleUploadedFile("条例.md", ORDINANCE.encode())
    preview = curator.post("/upload", {"files": [upload], "domain": "legal"})["Location"]
    assert "<progress" in curator.get(preview).text
    run_jobs()
    assert "青岚市码头管理条例" in curator.get(preview).text and not Work.objects.exists()
    applied = curator.post(preview)["Location"]
    run_jobs()
    assert "Imported." in curator.get(applied).text
    assert "青岚市码头管理条例" in curator.get("/library?q=码头&unconfirmed=on").text


def test_a_bad_upload_is_named(curator, run_jobs):
    upload = SimpleUploadedFile("broken.pdf", b"%PDF-1.7 and no more")
    preview = curator.post("/upload", {"files": [upload], "domain": "legal"})["Location"]
    run_jobs()
    assert "broken.pdf: this PDF is damaged" in curator.get(preview).text


def test_a_curator_sees_and_searches_what_was_extracted(curator, work):
    text = curator.get(f"/library/{work.pk}").text
    assert all(words in text for words in (FILING, "第二章 罚则", "Takes effect on 2021-07-01"))
    assert FILING not in curator.get(f"/library/{work.pk}?q=第五条").text


def test_a_curators_corrections_apply_at_once_and_outlive_another_import(curator, work, cite, shelve):
    assert edit(curator, work, title="青岚港条例", aliases="码头条例", valid_from="2021-08-01").status_code == 302
    shelve({"law.md": ORDINANCE})
    assert list(Work.objects.values_list("title", "valid_from__month")) == [("青岚港条例", 8)]
    assert cite(SHORT_NAME)["verdict"] == "supported"


def test_a_removed_work_is_no_longer_checked_against(curator, work, cite):
    curator.post(f"/library/{work.pk}/remove")
    assert cite(FILING)["verdict"] == "unverified"


@pytest.mark.parametrize("stored", [False, True])
def test_a_repeal_counts_once_a_curator_records_it(curator, work, cite, shelve, stored):
    if stored:
        shelve({"old.md": "# 青岚市渡口管理办法\n\n第一条 渡船应当定期检验。\n\n第二条 渡口应当设置标志。"})
    answer = "根据《青岚市渡口管理办法》第一条，渡船应当定期检验。"
    assert 'value="青岚市渡口管理办法"' in curator.get(f"/library/{work.pk}").text
    assert cite(answer)["verdict"] == ("supported" if stored else "unverified")
    curator.post(f"/library/{work.pk}/repeal", {"title": ["青岚市渡口管理办法"]})
    assert "2021-06-30" in cite(answer)["findings"][0]["message"]
    assert "Recorded" in curator.get(f"/library/{work.pk}").text


def missing(curator):
    return re.findall(r'name="name" value="([^"]*)"', curator.get("/library/missing").text)


def test_missing_sources_are_listed_most_cited_first_until_their_answers_are_erased(curator, work, cite):
    for answer in "根据《灯塔条例》第一条，灯塔须检修。", "根据灯塔条例第二条，灯塔须涂漆。", SHORT_NAME:
        cite(answer)
    cite("根据《票据细则》第一条，票据须盖章。", domain="finance")
    assert missing(curator) == ["灯塔条例", "码头条例"]
    SubmissionText.objects.all().delete()
    assert missing(curator) == []


def test_a_missing_source_can_be_an_alias(curator, work, cite):
    cite(SHORT_NAME)
    settle = {"domain": "legal", "name": "码头条例"}
    assert "No one work" in curator.post("/library/missing/settle", settle | {"work": "别的"}, follow=True).text
    curator.post("/library/missing/settle", settle | {"work": work.title})
    assert (missing(curator), cite(SHORT_NAME)["verdict"]) == ([], "supported")


def test_a_missing_source_can_be_invented(curator, work, cite):
    cite(SHORT_NAME)
    curator.post("/library/missing/settle", {"domain": "legal", "name": "码头条例", "invented": "on"})
    assert (missing(curator), cite(SHORT_NAME)["findings"][0]["kind"]) == ([], "invented_source")


def test_a_complete_library_makes_any_other_source_unsupported(curator, work, cite):
    assert cite(SHORT_NAME)["verdict"] == "unverified"
    curator.post("/library/complete", {"domain": "legal", "complete": ""})
    result = cite(SHORT_NAME)
    assert result["verdict"] == "unsupported" and "未能找到" in result["verified_response"]
    assert Entry.objects.filter(action="knowledge.changed", domain="legal").count() == 1
    curator.post("/library/complete", {"domain": "legal"})
    assert cite(SHORT_NAME)["verdict"] == "unverified"


def test_the_item_page_shows_the_printed_page_with_the_passage_marked(shelve, cite, signed_in):
    shelve({"law.pdf": ordinance_pdf(rows=4)})
    item = cite(f"《青岚市码头管理条例》第二条规定：“{FILING.replace('应当', '可以')}”")["id"]
    reviewer, outsider = (signed_in("reviewer", domains=[domain]) for domain in ("legal", "medical"))
    address = unescape(re.search(r'<img class="sheet" src="([^"]+)"', reviewer.get(f"/queue/{item}").text)[1])
    picture = pymupdf.Pixmap(reviewer.get(address).content)
    yellow = [y for y in range(picture.height) if (dot := picture.pixel(200, y))[0] - dot[2] > 60]
    assert [round((y * 595 / picture.height - 120) / 15) for y in (yellow[0], yellow[-1])] == [3, 4]  # The fourth line.
    passage = address.replace("/1.png", "")
    assert "/1.png" in reviewer.get(passage).text
    assert [outsider.get(path).status_code for path in (address, passage)] == [404, 404]
    assert reviewer.get(address.replace("/1.png", "/9.png")).status_code == 404


def test_the_item_page_marks_the_conditions_that_the_question_does_not_establish(work, cite, signed_in):
    answer = "根据《青岚市码头管理条例》第五条，船舶所有人应当承担赔偿责任，所以您可以索赔。"
    item = cite(answer, query="有条船从我的码头旁边开过，我能索赔吗？")["id"]
    text = signed_in("reviewer").get(f"/queue/{item}").text
    assert re.search("造成经营人损失的[^<]*<span[^>]*>Not established", text)


def test_the_library_is_closed_to_other_roles_and_domains(work, signed_in):
    reviewer, outsider = signed_in("reviewer"), signed_in("curator", domains=["medical"])
    changes = [f"/library/{work.pk}{act}" for act in ("", "/remove", "/repeal")]
    changes += ["/library/missing/settle", "/library/complete"]
    assert {reviewer.post(path).status_code for path in (*changes, "/library", "/library/missing")} == {403}
    assert {outsider.post(path, {"domain": "legal"}).status_code for path in changes} == {404}
    assert work.title not in outsider.get("/library").text
