"""The openai client, through a real LiteLLM proxy, which asks a live server about an upstream's answers."""

from hashlib import sha256

import openai
import pytest
from django.utils import timezone

from reviewapp.accounts.models import Key
from reviewapp.gateways import jobs
from reviewapp.gateways.models import Prompt
from reviewapp.review.models import Review
from reviewapp.submissions.erasing import erase_user
from reviewapp.submissions.models import Submission, SubmissionText
from tests.gateways.chat import RIGHT, SAFE, UNSAFE, WRONG, answering, ask, completion, user
from tests.gateways.litellm_proxy import MASTER_KEY, litellm_proxy
from tests.loopback import http_server

SECRET = "aw_a-key-that-litellm-is-started-with"
ROUTE = "/gateways/litellm/beta/litellm_basic_guardrail_api"
BATTERY = [{"role": "system", "content": "Context:\nThe battery weighs 12 kg."}, user("What does the battery weigh?")]

either_way = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture(scope="module")
def proxy(live_server, tmp_path_factory, recipe):
    """One process, with the recipe's guardrail and one with LiteLLM's defaults. Each request names its own."""
    recommended = recipe("litellm", "yaml").replace("default_on: true", "default_on: false")
    lines = recommended.replace("anchorwatch", "defaults").splitlines(True)[1:]
    guardrails = recommended + "".join(line for line in lines if "streaming_" not in line)
    environment = {"ANCHORWATCH_GUARDRAIL": f"{live_server.url}/gateways/litellm", "ANCHORWATCH_KEY": SECRET}
    with (
        http_server() as upstream,
        litellm_proxy(tmp_path_factory.mktemp("litellm"), upstream.url, guardrails, **environment) as url,
    ):
        yield upstream, openai.OpenAI(base_url=url, api_key=MASTER_KEY, max_retries=0)


@pytest.fixture
def through(proxy, transactional_db, bot):
    """`through("defaults", "medical", says)` is a client of that guardrail, and the options that name it."""

    def make(guardrail, domain, says, **settings):
        upstream, client = proxy
        upstream.says, key = says, bot(domain, **settings).key
        Key.objects.filter(pk=key.pk).update(digest=sha256(SECRET.encode()).hexdigest())
        return client, {
            "extra_body": {"guardrails": [guardrail]},
            "extra_headers": {"x-litellm-trace-id": "c-19"},
            "user": "U1",
        }

    return make


@either_way
def test_with_the_recipe_an_answer_is_corrected_from_its_requests_passages(through, stored, stream):
    client, options = through("anchorwatch", "general", answering("The battery weighs 15 kg."), rewrites="arrive")
    text = ask(client, *BATTERY, stream=stream, **options)
    assert (text.startswith("The battery weighs 12 kg."), text) == (True, stored()["verified_response"])
    kept = SubmissionText.objects.get()
    assert (kept.query, kept.user_id, kept.metadata["conversation_id"]) == (
        "What does the battery weigh?",
        "U1",
        "c-19",
    )


@either_way
def test_with_the_recipe_nothing_of_a_held_answer_arrives(through, stored, stream):
    client, options = through("anchorwatch", "medical", answering(UNSAFE), rewrites="arrive")
    assert ask(client, stream=stream, **options) == stored()["verified_response"]
    assert (stored()["action"], Review.objects.count()) == ("hold", 1)


def test_with_the_recipe_each_choice_keeps_its_place(through):
    client, options = through("anchorwatch", "technical", completion(RIGHT, WRONG), rewrites="arrive")
    choices = client.chat.completions.create(model="m", messages=[user("Port?")], n=2, **options).choices
    assert [choice.message.content.partition("[")[0] for choice in choices] == [RIGHT, f"{RIGHT}\n\n"]


def test_by_default_a_right_stream_arrives_whole_as_one_submission(through, stored):
    client, options = through("defaults", "medical", answering(text := f"Hello! {SAFE} Take care."))
    assert ask(client, stream=True, **options) == text == stored()["verified_response"]
    assert Submission.objects.get().runs.count() > 2


def test_by_default_a_correction_is_a_block_and_the_record_says_so(through, stored):
    client, options = through("defaults", "technical", answering(WRONG))
    with pytest.raises(openai.BadRequestError) as raised:
        ask(client, **options)
    assert (stored()["action"], stored()["verified_response"] in raised.value.message) == ("block", True)


def test_by_default_a_wrong_stream_is_cut_and_the_record_says_how_much_was_read(through, stored):
    client, options = through("defaults", "technical", answering(f"{WRONG} You can change it in the settings file."))
    read = ""
    with pytest.raises(openai.APIError, match="Sorry"):
        for chunk in client.chat.completions.create(model="m", messages=[user("Port?")], stream=True, **options):
            read += chunk.choices[0].delta.content or ""
    [count] = [int(word) for word in stored()["reasons"][-1].split() if word.isdecimal()]
    assert (stored()["action"], 0 < count <= len(read), "settings" in read) == ("block", True, False)


def call(client, kind, call_id="1", **fields):
    body = {"input_type": kind, "litellm_call_id": call_id, "request_data": {"user_api_key_end_user_id": "U1"}}
    client.credentials(HTTP_X_API_KEY=client.secret)
    return client.post(ROUTE, body | fields).json()


def test_a_request_is_remembered_for_its_own_key_and_call_until_it_is_old_or_erased(bot):
    mine, theirs = bot("general"), bot("general")
    assert call(mine, "request", structured_messages=BATTERY) == {"action": "NONE"}
    for client, call_id in (theirs, "1"), (mine, "2"), (mine, None), (mine, "1"):
        call(client, "response", call_id, texts=["Hello."])
    assert [bool(text.context) for text in SubmissionText.objects.order_by("pk")] == [False, False, False, True]
    erase_user("U1")
    assert not Prompt.objects.exists()
    call(mine, "request", structured_messages=BATTERY)
    Prompt.objects.update(at=timezone.now() - Prompt.KEPT)
    jobs.forget_prompts()
    assert not Prompt.objects.exists()


@pytest.mark.parametrize(
    ("rewrites", "reply", "action"), [("dropped", "BLOCKED", "block"), ("notices_optional", "NONE", "flag")]
)
def test_a_notice_that_may_be_dropped_is_never_recorded_as_shown(bot, stored, rewrites, reply, action):
    text = "The maximum daily dose of Belvarin is 15 mg."
    assert call(bot("medical", rewrites=rewrites), "response", texts=[text])["action"] == reply
    assert (stored()["action"], stored()["verified_response"] == text) == (action, action == "flag")


def test_a_block_takes_every_choice_with_it_and_outlasts_a_later_check(bot, monkeypatch, run_jobs):
    assert call(bot("technical"), "response", texts=[RIGHT, "", WRONG])["action"] == "BLOCKED"
    with monkeypatch.context() as broken:
        broken.setattr("reviewapp.pipeline.checking.assess_with", lambda *_: 1 / 0)
        call(bot("technical"), "response", texts=[RIGHT])
    run_jobs()
    assert [(s.action, s.run.incomplete) for s in Submission.objects.all()] == [("block", [])] * 3


def test_calls_with_no_id_never_join_two_users_answers(bot):
    client = bot("technical")
    for end_user in "U1", "U2":
        call(client, "response", None, texts=[RIGHT], request_data={"user_api_key_end_user_id": end_user})
    assert set(SubmissionText.objects.values_list("user_id", flat=True)) == {"U1", "U2"}
