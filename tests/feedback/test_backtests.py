from uuid import UUID

from anchors.models import Fact, Rule
from reviewapp.feedback.backtests.running import start_backtest
from reviewapp.feedback.models import Proposal
from reviewapp.policies.store import change_policy

ASKED = "How long is the warranty on the Orbel Mixer?"
WRONG, RIGHT = "The Orbel Mixer has a warranty of 5 years.", "The Orbel Mixer has a warranty of 2 years."


def outcome(run_jobs, backtest):
    run_jobs()
    backtest.refresh_from_db()
    assert backtest.job.progress == 1
    return backtest.result


def test_a_proposal_is_replayed_over_the_answers_that_it_touches_and_stores_nothing(reviewed, verify, admin, run_jobs):
    caught = reviewed(WRONG, RIGHT, query=ASKED)
    clash = reviewed("The Orbel Mixer comes with a 5 year warranty.", "approve")
    reviewed("The Tarn Kettle has a warranty of 5 years.", "approve")
    verify(WRONG)
    result = outcome(run_jobs, start_backtest(admin, "general", proposal=Proposal.objects.get()))
    assert result["examples"]["newly_caught"] == [caught["id"]]
    assert result["examples"]["newly_flagged"] == [clash["id"]]
    assert (result["counts"]["answers"], result["counts"]["unreviewed_stricter"]) == (4, 1)
    assert result["reviews_a_day"] == result["holds_a_day"] == [0, 3]
    assert not Fact.objects.exists()


def test_a_policy_is_replayed_from_stored_assessments(reviewed, admin, run_jobs):
    reviewed(WRONG, RIGHT, domain="legal")
    reviewed(RIGHT, "approve", domain="legal")
    reviewed(RIGHT, "approve", domain="finance")
    table = change_policy("legal", {}, None).to_json()["table"]
    table["unverified"]["medium"] = "hold"
    counts = outcome(run_jobs, start_backtest(admin, "legal", policy={"table": table}))["counts"]
    assert counts == {"answers": 2, "reviewed": 2, "newly_caught": 1, "newly_flagged": 1}


def test_switching_a_gate_off_shows_what_would_be_lost_and_gained(reviewed, admin, run_jobs):
    reviewed("You should start a lawsuit.", "reject", domain="ecommerce")
    reviewed("Report fraud to your bank.", "approve", domain="ecommerce")
    gate = Rule.objects.get(name="sensitive-words")
    backtest = start_backtest(admin, "ecommerce", rule=gate.as_json() | {"status": "shadow"}, pk=gate.pk)
    result = outcome(run_jobs, backtest)
    assert (result["counts"]["no_longer_caught"], result["counts"]["no_longer_flagged"]) == (1, 1)
    assert result["holds_a_day"] == [2, 0]


def test_an_exception_clears_stored_findings(reviewed, admin, run_jobs):
    assert reviewed("**3 + 4** = 8.", "approve")["verdict"] == "contradicted"
    result = outcome(run_jobs, start_backtest(admin, "general", proposal=Proposal.objects.get(kind="exception")))
    assert result["counts"]["no_longer_flagged"] == 1


def test_a_curator_of_general_is_shown_no_other_domains_answers(reviewed, make_user, run_jobs, client):
    reviewed(WRONG, RIGHT, query=ASKED)
    reviewed(WRONG + " Call Quagga.", "reject", domain="legal")
    curator = make_user("curator", domains=["general"])
    backtest = start_backtest(curator, "general", proposal=Proposal.objects.get(domain="general"))
    assert outcome(run_jobs, backtest)["counts"]["answers"] == 1
    client.force_login(make_user("curator", domains=["legal"]))
    assert client.get(f"/backtests/{backtest.pk}").status_code == 403
    assert client.get(f"/backtests/{UUID(int=0)}").status_code == 404
