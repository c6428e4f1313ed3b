from reviewapp.submissions.models import Submission

QUESTION = {"query": "😀 Which default port does Ｑuillbase use?", "metadata": {"domain": "technical"}}


def test_a_question_gets_its_anchors_and_the_facts_about_them(api, port_fact):
    briefing = api.post("/api/v1/anchor", QUESTION).json()
    [anchor] = [anchor for anchor in briefing["anchors"] if anchor["normal"] == "Quillbase"]
    assert QUESTION["query"][anchor["start"] : anchor["end"]] == anchor["text"] == "Ｑuillbase"
    assert [evidence["source"] for evidence in briefing["evidence"]] == ["Manual"]
    assert "7420" in briefing["prompt"]
    assert not Submission.objects.exists()


def test_another_domains_key_learns_nothing(make_api, port_fact):
    other = make_api(domains=["legal"])
    assert other.post("/api/v1/anchor", QUESTION).status_code == 403
    assert other.post("/api/v1/anchor", {"query": QUESTION["query"]}).json()["evidence"] == []


def test_the_query_is_required(api):
    assert api.post("/api/v1/anchor", {}).json()["errors"][0]["field"] == "query"
