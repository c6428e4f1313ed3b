import random

import pytest

from reviewapp.policies.models import Refit
from reviewapp.policies.store import change_policy, settings_for
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from verification.learning.lessons import key_of
from verification.learning.refits import refitted
from verification.learning.refitting import Sampled, refit
from verification.models.scorer import Scorer


@pytest.fixture(scope="module")
def shipped():
    return Scorer.shipped()


def decisions(count, is_wrong):
    """`is_wrong` is given a measurement that the shipped scorer does not read."""
    chance = random.Random(3)
    claims = [{"house": chance.random()} for _ in range(count)]
    return [Sampled(str(number), [claim], [is_wrong(claim["house"])]) for number, claim in enumerate(claims)]


def test_a_refit_that_learns_what_reviewers_mind_wins_and_then_cannot_beat_itself(shipped):
    answers = decisions(400, lambda house: house > 0.5)
    trees, contest = refit(answers, shipped, shipped)
    assert contest.wins
    assert contest.fitted_on + contest.held_out == 400
    assert contest.refit.missed + contest.refit.false_alarms < contest.held_out / 10
    assert not refit(answers, shipped, refitted(shipped, trees))[1].wins


def test_a_refit_loses_if_its_lesson_does_not_hold_for_the_decisions_held_out(shipped):
    answers = decisions(400, lambda house: house > 0.5)
    flipped = [Sampled(a.question, a.claims, [not a.wrong]) if a.held_out else a for a in answers]
    assert not refit(flipped, shipped, shipped)[1].wins


def test_repeats_of_a_few_questions_are_too_little_to_go_on(shipped):
    assert refit(decisions(20, lambda house: house > 0.5) * 50, shipped, shipped) is None


def request(number, *, denied):
    """Both answers copy their context. These reviewers reject the denials all the same."""
    sentence = f"The Orbel{number} lid {'is not' if denied else 'is'} made of glass."
    return {"response": sentence, "query": f"What is the Orbel{number} lid made of?", "context": [sentence]}


def on_one_side(size, *, held_out):
    sides = ((n, Sampled(key_of(request(n, denied=False)["query"]), [], []).held_out) for n in range(200))
    return [number for number, side in sides if side is held_out][:size]


def test_an_admin_refits_chooses_the_winner_and_goes_back(verify, admin, pages, run_jobs):
    def score(**where):
        """Of a reworded denial. A copied one scores so low that the score's floor would hide any change."""
        reworded = request(999, denied=True) | {"response": "The cover of your Orbel999 is not made of glass."}
        return verify(**reworded, **where, deadline_ms=30_000)["hallucination_score"]

    change_policy("general", {"pass_sample": 1, "flag_sample": 1, "daily_review_budget": 10_000}, None)
    for place, number in enumerate([*on_one_side(20, held_out=True), *on_one_side(32, held_out=False)]):
        answer = verify(**request(number, denied=place % 2), deadline_ms=30_000)
        decide(answer["id"], admin, Choice("reject" if place % 2 else "approve"))
    before = score()
    pages.post("/policies/general/scorer", {"do": "refit"})
    run_jobs()
    offered = pages.get("/policies/general/scorer").context["offered"]
    assert score() == before

    pages.post("/policies/technical/scorer", {"use": offered.pk})
    pages.post("/policies/general/scorer", {"use": offered.pk})
    assert score() > before == score(domain="technical")
    assert "In use: the refit" in pages.get("/policies/general/scorer").text
    pages.post("/policies/general/scorer", {"use": ""})
    assert score() == before


def test_with_too_few_decisions_nothing_is_offered(pages, run_jobs):
    pages.post("/policies/general/scorer", {"do": "refit"})
    run_jobs()
    assert "Too few decisions" in pages.get("/policies/general/scorer").text
    assert (Refit.objects.count(), settings_for("general").refit) == (0, "")


def test_a_refit_of_an_earlier_releases_scorer_is_set_aside(verify, pages, shipped):
    trees, _ = refit(decisions(400, lambda house: house > 0.3), shipped, shipped)
    before = verify(**request(1, denied=False))["hallucination_score"]
    old = Refit.objects.create(domain="general", base="earlier", trees=trees, contest={})
    change_policy("general", {"refit": str(old.pk)}, None)
    assert verify(**request(1, denied=False))["hallucination_score"] == before
    assert "set aside" in pages.get("/policies/general/scorer").text
