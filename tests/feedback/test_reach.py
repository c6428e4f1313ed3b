"""How far a correction reaches: to its own conditions, and never from one customer to another."""

import json

import pytest

from anchors.changes import ChangeSet
from anchors.models import Fact, Rule, Term
from reviewapp.feedback.models import Proposal

WRONG, RIGHT = "The Orbel Mixer has a warranty of 5 years.", "The Orbel Mixer has a warranty of 2 years."


def repeats(result):
    return any(finding["check"] in ("mistakes", "facts") for finding in result["findings"])


@pytest.mark.parametrize(
    ("query", "response", "edited", "comment"),
    [
        ("Where is my order?", "Your order ships on 3 May.", "Your order ships on 5 May.", ""),
        ("我的余额还有多少？", "您的账户余额为300元。", "您的账户余额为800元。", ""),
        ("What was I prescribed?", "Your dose of Dolvin is 20 mg.", "Your dose of Dolvin is 10 mg.", ""),
        ("华诺林吃多少？", "按照您的处方，华诺林每天服用5毫克。", "按照您的处方，华诺林每天服用3毫克。", ""),
        ("Dolvin dose?", "In your case, Dolvin is dosed at 20 mg.", "In your case, Dolvin is dosed at 10 mg.", ""),
        ("Orbel Mixer warranty?", WRONG, RIGHT, "This customer bought the short plan."),
        ("快递到哪了？", "运单号SF12345678预计3天后送达。", "运单号SF12345678预计5天后送达。", ""),
    ],
)
def test_a_fix_to_one_persons_own_affairs_proposes_nothing(reviewed, pending, query, response, edited, comment):
    reviewed(response, edited, query=query, comment=comment)
    assert pending() == []


def test_a_general_fix_is_learned_without_the_customers_details(reviewed, approve_all, verify):
    greeting, metadata = "Thanks for writing, Quilla Varnish. ", {"customer_name": "Quilla Varnish"}
    query = "I am on quilla@example.com. How long is the Orbel Mixer warranty?"
    reviewed(greeting + WRONG, greeting + RIGHT, query=query, metadata=metadata)
    assert approve_all()
    result = verify(WRONG)
    kept = [result, *Proposal.objects.values_list("content"), *Rule.objects.values_list("body")]
    assert repeats(result)
    assert "quilla" not in json.dumps(kept).lower()


def test_a_fix_for_a_child_leaves_the_adults_dose_alone(reviewed, approve_all, verify):
    wrong, for_a_child = "The daily dose of Dolvin is 40 mg.", "How much Dolvin can a 7-year-old take?"
    reviewed(wrong, wrong.replace("40", "10"), query=for_a_child)
    approve_all()
    assert repeats(verify(wrong, query="What is the dose of Dolvin for kids?"))
    assert not repeats(verify(wrong, query="What is the dose of Dolvin for an adult?"))
    assert not repeats(verify(wrong, query="What is the dose of Dolvin?"))


def test_a_fix_for_one_region_leaves_the_others_alone(reviewed, approve_all, verify):
    reviewed(WRONG, RIGHT, metadata={"region": "Ontario"})
    approve_all()
    assert repeats(verify(WRONG, metadata={"region": "Ontario"}))
    assert not repeats(verify(WRONG, metadata={"region": "Texas"}))


def test_words_that_a_reviewer_marks_as_a_missed_error_are_forbidden_and_the_rest_is_not(reviewed, approve_all, verify):
    fine, wrong = "The Tarn Kettle is made of steel.", "The Orbel Mixer cures migraines."
    reviewed(f"{fine} {wrong}", "reject", missed=[(len(fine) + 1, len(fine) + 20)])
    approve_all()
    assert (repeats(verify(wrong)), repeats(verify(fine))) == (True, False)


def test_a_name_that_was_taken_for_a_wrong_one_becomes_an_alias(reviewed, approve_all, verify):
    fact = Fact(domain_id="general", subject="Orbel Mixer", attribute="manufacturer", value="Corvane")
    ChangeSet.diff([Term(domain_id="general", term="Corvane"), fact]).apply(None)
    answer = "The manufacturer of the Orbel Mixer is Halbrook."
    assert [finding["kind"] for finding in reviewed(answer, "approve")["findings"]] == ["wrong_entity"]
    approve_all()
    assert (Term.objects.get().aliases, verify(answer)["verdict"]) == ("Halbrook", "supported")


def test_a_corrected_article_number_is_learned_as_a_mistake_and_not_as_a_fact(reviewed, approve_all, verify):
    wrong = "The Orbel Mixer warranty is set out in Section 6."
    reviewed(wrong, wrong.replace("6", "4"), query="Where is the Orbel Mixer warranty?")
    assert approve_all()
    assert repeats(verify(wrong))
    assert not Fact.objects.exists()
