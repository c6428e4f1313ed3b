import pytest

from anchors.changes import ChangeSet
from anchors.models import Fact, Rule, Term
from reviewapp.audit.models import Entry
from reviewapp.feedback.models import Proposal
from reviewapp.feedback.proposals.gathering import propose_term
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.reopening import reopen
from reviewapp.submissions.erasing import erase_user
from reviewapp.submissions.models import Submission
from verification.knowledge.rules import rule_from_json

ASKED = "How long is the warranty on the Orbel Mixer?"
WRONG, RIGHT = "The Orbel Mixer has a warranty of 5 years.", "The Orbel Mixer has a warranty of 2 years."
REWORDED = "Buy an Orbel Mixer and it is covered for sixty months."


def is_error(result):
    return result["verdict"] in ("contradicted", "unsupported")


def add_rule(**row):
    ChangeSet.diff([Rule.from_record(rule_from_json(row))]).apply(None)


def test_a_corrected_value_is_caught_in_other_words_only_between_approval_and_undo(reviewed, verify, pending, staff):
    answer = reviewed(WRONG, RIGHT, query=ASKED)
    [proposal] = pending()
    assert (proposal["kind"], proposal["submissions"]) == ("fact", [answer["id"]])
    assert "2 years, not 5 years" in proposal["summary"]
    assert not is_error(verify(REWORDED))

    route = f"/api/v1/proposals/{proposal['id']}"
    assert [staff.post(f"{route}/approve").status_code for _ in "12"] == [200, 409]
    assert is_error(verify(REWORDED))
    assert not is_error(verify(RIGHT))
    assert not is_error(verify(WRONG.replace("Mixer", "Kettle")))

    assert staff.post(f"{route}/undo").json()["state"] == "pending"
    assert not is_error(verify(REWORDED))
    assert not Fact.objects.exists()
    assert Entry.objects.filter(action__startswith="proposal.").count() == 2


def test_a_learned_fact_suggests_its_value_but_never_rewrites(reviewed, approve_all, verify):
    reviewed(WRONG, RIGHT, query=ASKED)
    approve_all()
    for response in (WRONG, WRONG.replace("5", "7")):
        result = verify(response)
        assert (result["action"], result["suggested_response"]) == ("hold", RIGHT)


def test_a_lesson_stays_in_its_domain(reviewed, approve_all, verify):
    reviewed(WRONG, RIGHT, query=ASKED, domain="technical")
    approve_all()
    assert [is_error(verify(WRONG, domain=domain)) for domain in ("technical", "finance")] == [True, False]


def test_equal_proposals_merge_and_a_rejected_one_returns_when_its_votes_double(reviewed, pending, staff):
    reviewed(WRONG, RIGHT, query=ASKED)
    reviewed(REWORDED, REWORDED.replace("sixty", "24"), query=ASKED)
    [proposal] = pending()
    assert proposal["votes"] == 2
    staff.post(f"/api/v1/proposals/{proposal['id']}/reject")
    reviewed(WRONG, RIGHT, query=ASKED)
    assert pending() == []
    reviewed(WRONG, RIGHT, query=ASKED)
    assert [p["votes"] for p in pending()] == [4]


def test_a_correction_of_a_stored_fact_changes_it_and_drops_its_source(reviewed, approve_all):
    stored = Fact(domain_id="general", subject="Orbel Mixer", attribute="warranty", value="5", unit="years", source="A")
    ChangeSet.diff([stored]).apply(None)
    reviewed(WRONG, RIGHT, query=ASKED)
    approve_all()
    assert list(Fact.objects.values_list("pk", "value", "source")) == [(stored.pk, "2 years", "")]


def test_accepting_what_a_fact_already_proved_proposes_nothing(reviewed, pending):
    ChangeSet.diff([Fact(domain_id="general", subject="Orbel Mixer", attribute="warranty", value="2 years")]).apply(
        None
    )
    assert is_error(reviewed(WRONG, RIGHT, query=ASKED))
    assert pending() == []


def test_a_reversed_correction_retires_the_old_one(reviewed, approve_all, verify):
    for before, after in ((WRONG, RIGHT), (RIGHT, WRONG)):
        reviewed(before, after, query=ASKED)
        approve_all()
    assert [is_error(verify(text)) for text in (WRONG, REWORDED, RIGHT)] == [False, False, True]


def test_a_rejected_claim_becomes_a_forbidden_statement(reviewed, approve_all, verify):
    claim = "Orbel Care repairs any damage at no cost."
    reviewed(f"We sell mixers. {claim}", "reject", query="What does Orbel Care cover?", missed=((27, 45),))
    assert [proposal["kind"] for proposal in approve_all()] == ["forbidden"]
    assert [finding["kind"] for finding in verify(claim)["findings"]] == ["forbidden_statement"]
    assert not is_error(verify("We sell mixers."))


def test_a_dismissed_finding_becomes_an_exception_for_that_sentence_alone(reviewed, approve_all, verify):
    add_rule(name="cures", kind="forbidden", when={"field": "sentence", "op": "contains", "value": "cures"})
    assert is_error(reviewed("The resin cures overnight.", "approve"))
    assert [proposal["kind"] for proposal in approve_all()] == ["exception"]
    assert not is_error(verify("Stir well. The resin cures overnight."))
    assert is_error(verify("This tea cures asthma."))


def test_a_rule_that_reviewers_keep_overruling_is_proposed_for_shadow(reviewed, pending, staff, verify):
    add_rule(name="cures", kind="forbidden", when={"field": "sentence", "op": "contains", "value": "cures"})
    for hours in range(2, 7):
        assert "demotion" not in [proposal["kind"] for proposal in pending()]
        reviewed(f"The resin cures in {hours} hours.", "approve")
    [demotion] = [proposal for proposal in pending() if proposal["kind"] == "demotion"]
    staff.post(f"/api/v1/proposals/{demotion['id']}/approve")
    result = verify("The glue cures quickly.")
    assert not is_error(result)
    assert Submission.objects.get(pk=result["id"]).run.rule_hits.count() == 1


def test_a_rewritten_answer_is_offered_when_its_question_returns(reviewed, approve_all, verify):
    text = "Unplug it, then wipe the base with a damp cloth."
    reviewed("Just put everything in the dishwasher.", text, query="How do I clean the Orbel Mixer?")
    assert "answer" in [proposal["kind"] for proposal in approve_all()]
    assert verify("Soak it.", query="Hi, how do I clean the orbel mixer")["approved_answer"] == text
    assert verify("Soak it.", query="How do I clean the Orbel Kettle?")["approved_answer"] is None


def test_a_reviewer_can_propose_a_term(verify, admin, approve_all):
    propose_term(Submission.objects.get(pk=verify(RIGHT)["id"]), "Orbel Mixer", admin)
    assert not Term.objects.exists()
    approve_all()
    assert Term.objects.get().term == "Orbel Mixer"


def test_a_reopened_decision_takes_its_proposal_back(reviewed, admin, pending):
    answer = reviewed(WRONG, RIGHT, query=ASKED)
    reopen(answer["id"], admin, "The first answer was right.")
    decide(answer["id"], admin, Choice("approve"))
    assert pending() == []


def test_erasure_takes_a_users_words_out_of_proposals_and_keeps_the_other_votes(reviewed, pending):
    reviewed(
        *(text.replace("has", "for quaggas has") for text in (WRONG, RIGHT)), query=ASKED, metadata={"user_id": "u1"}
    )
    other = reviewed(WRONG, RIGHT, query=ASKED, metadata={"user_id": "u2"})
    assert "quaggas" in str(Proposal.objects.get().content)
    erase_user("u1")
    assert "quaggas" not in str(Proposal.objects.get().content)
    assert pending()[0]["submissions"] == [other["id"]]


@pytest.mark.parametrize(
    ("role", "domains", "listed", "approved"), [("reviewer", (), 403, 403), ("curator", ["legal"], 200, 404)]
)
def test_only_the_domains_curators_see_and_approve(
    reviewed, pending, make_user, make_api, role, domains, listed, approved
):
    reviewed(WRONG, RIGHT, query=ASKED, domain="technical")
    outsider = make_api(make_user(role, domains=domains))
    reply = outsider.get("/api/v1/proposals")
    assert (reply.status_code, reply.json().get("results", [])) == (listed, [])
    assert outsider.post(f"/api/v1/proposals/{pending()[0]['id']}/approve").status_code == approved


def test_a_curator_can_edit_a_proposal_and_a_source_lets_it_rewrite(reviewed, pending, pages, approve_all, verify):
    reviewed(WRONG, RIGHT, query=ASKED)
    page = f"/proposals/{pending()[0]['id']}"
    fields = pages.get(page).context["form"].initial
    assert "differs" in pages.post(page, fields | {"right": "5 years"}).text
    assert pages.post(page, fields | {"right": "3 years", "source": "Warranty card"}).status_code == 302
    approve_all()
    result = verify(WRONG)
    assert (result["action"], result["suggested_response"]) == ("correct", WRONG.replace("5", "3"))
    assert not is_error(verify(WRONG.replace("5", "3")))


def test_an_undo_that_would_lose_a_later_edit_is_refused(reviewed, approve_all, staff):
    reviewed(WRONG, RIGHT, query=ASKED)
    [proposal] = approve_all()
    fact = Fact.objects.get()
    fact.source = "Warranty card"
    ChangeSet.diff([fact]).apply(None)
    assert staff.post(f"/api/v1/proposals/{proposal['id']}/undo").status_code == 409
    assert Proposal.objects.get().state == "approved"
