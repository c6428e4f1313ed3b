import json
import os
import subprocess

import pytest
from django.db import OperationalError
from django.utils import timezone

from reviewapp.accounts.models import Key
from reviewapp.audit.models import Entry
from reviewapp.gateways import fragments, jobs
from reviewapp.gateways.models import OpenAnswer
from reviewapp.policies.store import change_policy
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision, Review
from reviewapp.serving.admission import admitting
from reviewapp.submissions.erasing import erase_older_than
from reviewapp.submissions.models import Submission, SubmissionText
from reviewapp.turns import Line
from reviewapp.wsgi import application
from tests.gateways.chat import RIGHT, SAFE, UNSAFE, WRONG

UNCHANGED = {"flagged": False, "action": "direct_output", "preset_response": ""}


def output(text, app="a1"):
    return {"point": "app.moderation.output", "params": {"app_id": app, "text": text}}


def moderate(client, text, app="a1"):
    """The reply, which Dify heeds only if it is a 200 with an action and no null."""
    reply = client.post("/gateways/dify", json.dumps(output(text, app)), content_type="application/json")
    assert reply.status_code == 200
    assert reply.json()["action"] in ("direct_output", "overridden")
    assert None not in reply.json().values()
    return reply.json()


def stream(client, text, step):
    return [moderate(client, text[:end]) for end in range(step, len(text) + step, step)]


def fall_quiet():
    OpenAnswer.objects.update(at=timezone.now() - OpenAnswer.QUIET)
    jobs.close_quiet_answers()


def test_the_recipe(live_server, bot, recipe):
    environment = {
        "PATH": os.environ["PATH"],
        "ANCHORWATCH_URL": live_server.url,
        "ANCHORWATCH_KEY": bot("technical").secret,
    }
    printed = subprocess.check_output(["sh", "-c", recipe("dify", "sh")], env=environment, text=True)
    pong, reply = map(json.loads, printed.splitlines())
    assert (pong, reply["action"], reply["text"].startswith(RIGHT)) == ({"result": "pong"}, "overridden", True)


def test_input_passes_and_a_key_that_cannot_pick_a_domain_fails_the_ping(bot, make_api, client):
    asked = {"point": "app.moderation.input", "params": {"app_id": "a1", "inputs": {}, "query": None}}
    assert bot("medical").post("/gateways/dify", asked).json() == UNCHANGED
    assert make_api(domains=["legal", "medical"]).post("/gateways/dify", {"point": "ping"}).status_code == 403
    assert "point" in make_api().post("/gateways/dify", {"point": "app.external_data_tool.query"}).json()["detail"]
    assert client.post("/gateways/dify", output(RIGHT), "application/json").status_code == 401


@pytest.mark.parametrize(
    ("domain", "text"),
    [
        ("technical", f"Hello! {RIGHT} Change it if you like"),
        ("medical", "The maximum daily dose of Orvanex is 0.04 g."),
        ("medical", "Orvanex的每日最大剂量为40毫克。"),
        ("general", "3 × 4.5 = 13.5."),
        ("technical", "The default port of Quillbase is 7,420."),
        ("medical", "The maximum daily dose of Orvanex is 40 milligrams."),
        ("general", "100元跌50%剩50元，再涨50%只有75元。"),
    ],
)
def test_a_right_answer_is_left_alone_wherever_it_is_cut(bot, stored, domain, text):
    assert stream(bot(domain), text, 1) == [UNCHANGED] * len(text)
    assert (stored()["verified_response"], list(Review.objects.values_list("reason"))) == (text, [])


@pytest.mark.parametrize("text", [WRONG, WRONG[:-1], f"<think>Perhaps 80.</think>\n\n{WRONG}", f"{WRONG} \0\ud800"])
def test_a_wrong_value_is_corrected_with_or_without_a_full_stop(bot, stored, text):
    reply = moderate(bot("technical"), text)
    assert reply == {"flagged": True, "action": "overridden", "text": stored()["verified_response"]}
    assert reply["text"].startswith(RIGHT[:-1])


def test_growing_fragments_make_one_item_that_holds_the_whole_answer(bot, signed_in):
    client, text = bot("medical"), f"Thank you for asking. {UNSAFE} Please ask your doctor too."
    replies = [*stream(client, text, 7), moderate(client, text)]
    review = Review.objects.get()
    assert (replies[0], review.waiting, SubmissionText.objects.get().response) == (UNCHANGED, True, text)
    assert len({reply["preset_response"] for reply in replies if reply["flagged"]}) == 1
    assert review.code in replies[-1]["preset_response"]
    assert signed_in("auditor").get(f"/audit/story/{review.pk}").context["altered"] == []


def test_fragments_of_other_keys_apps_and_times_stay_apart(bot):
    client = bot("technical")
    moderate(client, "Hello.")
    moderate(bot("technical"), f"Hello. {RIGHT}")
    moderate(client, f"Hello. {RIGHT}", app="a2")
    fall_quiet()
    moderate(client, f"Hello. {RIGHT}")
    assert Submission.objects.count() == 4


def test_one_answer_to_two_users_is_one_item_with_both_on_record_and_no_edit_reaches_the_next(bot, make_user):
    client = bot("medical")
    first = moderate(client, UNSAFE)
    since = OpenAnswer.objects.get().at
    assert (moderate(client, UNSAFE), OpenAnswer.objects.get().at) == (first, since)
    assert Entry.objects.filter(action="submission.repeated").count() == 1
    decide(Review.objects.get().pk, make_user("reviewer"), Choice(Decision.Kind.EDIT, "Ms Li, take 40 mg."))
    assert moderate(client, UNSAFE)["preset_response"].endswith(f"{Review.objects.open().get().code})")


def test_two_answers_that_begin_alike_part_where_they_differ(bot):
    client = bot("technical")
    for text in "Hello.", "Hello.", f"Hello. {RIGHT}", f"Hello. {WRONG}", f"Hello. {RIGHT} Bye.":
        moderate(client, text)
    assert set(SubmissionText.objects.values_list("response", flat=True)) == {f"Hello. {WRONG}", f"Hello. {RIGHT} Bye."}


@pytest.mark.parametrize("erased", [False, True])
def test_an_item_that_is_settled_while_a_fragment_is_checked_stays_as_it_is(bot, make_user, monkeypatch, erased):
    client, check = bot("medical"), fragments.check_so_far
    moderate(client, UNSAFE)
    first = Review.objects.get().pk

    def check_while_settled(order, reference):
        if reference == str(first):
            erase_older_than(0) if erased else decide(first, make_user("reviewer"), Choice(Decision.Kind.APPROVE))
        return check(order, reference)

    monkeypatch.setattr(fragments, "check_so_far", check_while_settled)
    assert moderate(client, f"{UNSAFE} Take care.")["preset_response"].endswith(f"{Review.objects.open().get().code})")
    assert not SubmissionText.objects.filter(pk=first, response__endswith="Take care.").exists()


def test_an_end_that_looked_cut_off_is_not_called_clean_and_is_judged_later(bot, stored, run_jobs):
    assert moderate(bot("technical"), "The default port of Quillbase is 742") == UNCHANGED
    assert stored()["verdict"] == "unverified"
    fall_quiet()
    run_jobs()
    assert (stored()["verdict"], Review.objects.get().reason) == ("contradicted", "worsened")


def test_a_notice_that_no_longer_applies_is_taken_off_the_screen(bot, broken_engine):
    client = bot("technical")
    assert moderate(client, "Hello.")["action"] == "overridden"
    broken_engine.undo()
    assert moderate(client, f"Hello. {RIGHT}") == {"flagged": True, "action": "overridden", "text": f"Hello. {RIGHT}"}


@pytest.fixture
def broken_engine(monkeypatch):
    """The engine fails, so every check is left unfinished."""
    monkeypatch.setattr("reviewapp.pipeline.checking.assess_with", lambda *_: 1 / 0)
    return monkeypatch


def test_when_the_engine_breaks_the_policy_answers(bot, broken_engine):
    assert "did not finish" in moderate(bot("technical"), WRONG)["text"]
    assert moderate(bot("medical"), UNSAFE)["preset_response"].endswith(f"{Review.objects.get().code})")


def test_past_a_limit_the_policy_answers_too(bot):
    client = bot("medical")
    assert moderate(client, f"{UNSAFE} " * 1200)["preset_response"].startswith("Sorry")
    Key.objects.update(rate=1)
    replies = [moderate(client, SAFE, app=str(app)) for app in range(100)]
    assert replies[-1]["preset_response"].startswith("Sorry")
    change_policy("medical", {"mode": "shadow"}, None)
    assert moderate(client, SAFE) == UNCHANGED


@pytest.mark.parametrize("broken", ["reviewapp.api.access.find_key", "reviewapp.gateways.fragments.accept"])
def test_when_the_database_fails_the_answer_is_withheld(bot, monkeypatch, broken):
    def fail(*_):
        raise OperationalError

    client = bot("technical")
    monkeypatch.setattr(broken, fail)
    assert moderate(client, "Quillbase的默认端口是7240。")["preset_response"].startswith("抱歉")


def test_under_overload_the_answer_is_withheld_without_the_database(rf):
    request, statuses = rf.post("/gateways/dify", output(WRONG), "application/json"), []
    full = admitting(application, Line(turns=0, longest_wait=0))
    reply = json.loads(b"".join(full(request.environ, lambda status, _: statuses.append(status))))
    assert (statuses, reply["flagged"], reply["preset_response"][:5]) == (["200 OK"], True, "Sorry")
