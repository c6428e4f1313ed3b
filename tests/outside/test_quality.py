from datetime import date

import pytest
from django.utils import timezone

from reviewapp.policies.store import change_policy
from reviewapp.quality.jobs import call_the_judge
from reviewapp.quality.models import Scores
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision, Review
from reviewapp.submissions.erasing import erase_user
from tests.loopback import Says
from tests.outside.forms import filled
from tests.outside.judges import appoint, completion, material
from verification.answer import Answer
from verification.quality.relevance import relevance
from verification.quality.similarity import similarity
from verification.tools import Tools

QUERY, RIGHT, WRONG = "What does Orvanex weigh?", "The weight of Orvanex is 40 mg.", "The weight of Orvanex is 90 mg."
JUDGED = ["coherence", "fluency", "policy_compliance", "professionalism", "language_accuracy"]
UNSCORED = {"score": None, "reason": "not evaluated"}


@pytest.fixture
def tools(models):
    return Tools(models, date(2026, 3, 1))


@pytest.fixture
def ask(verify, add_fact, no_samples):
    add_fact(attribute="weight", domain_id="general")
    return lambda response=RIGHT, **fields: verify(response, **{"query": QUERY, "deadline_ms": 30_000} | fields)


@pytest.fixture
def judged(api, run_jobs):
    """The result, once the judge has had its turn."""

    def after(result):
        Scores.objects.exclude(judge_at=None).update(judge_at=timezone.now())
        call_the_judge()
        run_jobs()
        return api.get(f"/api/v1/submissions/{result['id']}").json()

    return after


def scores(**given):
    given = dict.fromkeys(JUDGED, 5) | given
    return completion({"scores": [{"id": name, "reason": f"Its {name}.", "score": given[name]} for name in given]})


@pytest.mark.parametrize(
    ("query", "response", "low"),
    [
        ("When will my parcel arrive?", "Your parcel should arrive on Friday.", False),
        ("包裹什么时候到？", "您的包裹预计周五送达。", False),
        ("How much does shipping cost to Canada?", "寄往加拿大的运费是15美元。", False),
        ("How do I reset my forgotten password?", "Bake the loaf for forty minutes, until golden.", True),
        ("忘记登录密码怎么重置？", "把面包烤四十分钟，表面金黄即可。", True),
    ],
)
def test_relevance_is_low_only_off_the_topic(tools, query, response, low):
    assert (relevance(Answer(response, query, [response]), tools, supported=True) < 3) is low


@pytest.mark.parametrize("query", ["", "And for children?", "Summarize the article.", "请总结这篇文章的要点"])
def test_a_query_with_no_topic_of_its_own_leaves_relevance_unscored(tools, query):
    assert relevance(Answer("Half a tablet is enough.", query), tools, supported=False) is None


@pytest.mark.parametrize(
    ("response", "truth", "least", "most"),
    [
        ("Returns are accepted for 30 days.", "Returns are accepted for 30 days.", 5, 5),
        ("You have thirty days to send an item back.", "Items can be returned within 30 days.", 3, 5),
        ("商品可在30天内退货。", "Items can be returned within 30 days.", 3, 5),
        ("The half-life of the drug is 18 hours.", "18 hours", 3, 5),
        ("Returns are accepted for 60 days.", "Returns are accepted for 30 days.", 1, 2),
        ("Gift cards are refundable.", "Gift cards are not refundable.", 1, 2),
        ("Our office has a roof garden.", "Items can be returned within 30 days.", 1, 2),
    ],
)
def test_similarity_follows_meaning_and_falls_on_one_changed_value(tools, response, truth, least, most):
    assert least <= similarity(Answer(response, ground_truth=truth), tools) <= most


def test_with_no_judge_the_rest_read_not_evaluated_and_count_for_nothing(ask):
    result = ask()
    assert result["quality"]["groundedness"]["score"] == 5
    assert [name for name, score in result["quality"].items() if score == UNSCORED] == ["similarity", *JUDGED]
    stored = Scores.objects.get()
    assert (stored.overall, stored.fluency, stored.judge_at) == ((5 + stored.relevance) / 2, None, None)


def test_what_was_not_checked_has_no_groundedness(ask):
    assert ask("The Orvanex plant employs 300 people.")["quality"]["groundedness"] == UNSCORED


def test_a_corrected_answer_scores_as_it_was_written_and_needs_no_reviewer(ask):
    result = ask(WRONG)
    assert (result["quality"]["groundedness"]["score"], result["action"], result["state"]) == (1, "correct", "done")


def test_a_low_score_sends_a_queued_answer_to_review_and_leaves_its_text(api, ask, run_jobs):
    sent = api.post("/api/v1/submissions", {"response": RIGHT, "ground_truth": "Ask a pharmacist first."}).json()
    run_jobs()
    result = api.get(f"/api/v1/submissions/{sent['id']}").json()
    assert (result["state"], result["verified_response"]) == ("in_review", RIGHT)
    assert (result["quality"]["similarity"]["score"] < 3, Review.objects.get().reason) == (True, "quality")


def test_in_shadow_a_low_score_is_only_recorded(ask):
    change_policy("general", {"mode": "shadow"}, None)
    assert ask(ground_truth=WRONG)["state"] == "done"
    assert Scores.objects.get().similarity == 2


def test_the_judge_scores_after_the_check_in_one_call(ask, server, judged):
    appoint(server, scores_quality=True)
    server.says = scores(fluency=4)
    result = ask(metadata={"target_lang": "en", "user_id": "ann"})
    assert (result["quality"]["fluency"], server.received) == (UNSCORED, [])
    finished = judged(result)
    assert (finished["quality"]["fluency"], finished["state"]) == ({"score": 4, "reason": "Its fluency."}, "done")
    assert Scores.objects.get().rubrics == dict.fromkeys(JUDGED[2:], 5)
    judged(result)
    assert [material(request)["metadata"] for request in server.received] == [{"target_lang": "en"}]


def test_a_low_rubric_opens_a_review_that_shows_why(ask, server, judged, signed_in):
    appoint(server, scores_quality=True)
    server.says = scores(professionalism=2, language_accuracy=1)
    result = judged(ask())
    assert (result["state"], result["quality"]["language_accuracy"]) == ("in_review", UNSCORED)
    assert "Its professionalism." in signed_in("reviewer").get(f"/queue/{result['id']}").text


def test_a_late_score_reopens_nothing_that_a_person_decided(ask, server, judged, make_user):
    appoint(server, scores_quality=True)
    server.says, result = scores(fluency=1), ask(ground_truth=WRONG)
    decide(result["id"], make_user("reviewer"), Choice(Decision.Kind.APPROVE))
    assert (judged(result)["state"], Scores.objects.get().fluency) == ("done", 1)


@pytest.mark.parametrize("broken", [0, 6, "good", None, True, [3]])
def test_a_broken_score_is_not_evaluated_and_the_others_stand(ask, server, judged, broken):
    appoint(server, scores_quality=True)
    server.says = scores(fluency=broken)
    result = judged(ask())
    assert (result["quality"]["fluency"], result["quality"]["coherence"]["score"]) == (UNSCORED, 5)
    assert result["state"] == "done"


@pytest.mark.parametrize("says", [Says(hang_up=True), Says({}, 500), Says(b""), completion("All fine: 5 of 5.")])
def test_a_failing_judge_is_asked_three_times_and_scores_nothing(ask, server, judged, says):
    appoint(server, scores_quality=True)
    server.says, result = says, ask()
    finished = [judged(result) for _ in range(4)][-1]
    assert (finished["quality"]["coherence"], finished["state"], len(server.received)) == (UNSCORED, "done", 3)


def test_an_erased_answer_is_never_sent(ask, server, judged):
    appoint(server, scores_quality=True)
    result = ask(metadata={"user_id": "ann"})
    erase_user("ann")
    assert (judged(result)["quality"], server.received, Scores.objects.get().judge_at) == ({}, [], None)


def test_an_admin_adds_edits_and_restores_rubrics(ask, server, judged, signed_in):
    appoint(server, scores_quality=True)
    admin, server.says, shipped = signed_in("admin"), scores(brevity=4), "/rubrics/professionalism"
    new = {"name": "brevity", "instructions": "Short is good.", "enabled": "on"}
    assert "reserved" in admin.post("/rubrics/new", new | {"name": "fluency"}).text
    admin.post("/rubrics/new", new)
    admin.post("/rubrics/new", new | {"name": "for_lawyers", "domains": ["legal"]})
    admin.post(shipped, filled(admin, shipped) | {"instructions": "Formal is good."})
    quality = judged(ask())["quality"]
    assert (quality["brevity"]["score"], "for_lawyers" in quality) == (4, False)
    assert "Formal is good." in server.received[0].json()["messages"][0]["content"]
    for address in shipped, "/rubrics/brevity":
        admin.post(address, {"remove": ""})
    page = admin.get("/rubrics").text
    assert ("courteous" in page, "brevity" in page) == (True, False)
