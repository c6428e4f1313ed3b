"""The real openai client, through a live server, to an upstream on loopback."""

import json

import openai
import pytest

from reviewapp.audit.models import Entry
from reviewapp.gateways.models import KeySettings, Upstream
from reviewapp.outbound.secrets import Secret
from reviewapp.policies.store import change_policy
from reviewapp.review.models import Review
from reviewapp.submissions.models import Submission, SubmissionText
from tests.gateways.chat import RIGHT, SAFE, UNSAFE, WRONG, answering, ask, completion, events, user
from tests.loopback import Says, http_server

pytestmark = pytest.mark.django_db(transaction=True)

either_way = pytest.mark.parametrize("stream", [False, True])
CALL = {"id": "c1", "type": "function", "function": {"name": "order", "arguments": '{"id": 7}'}}


@pytest.fixture
def upstream(server):
    Upstream.objects.create(url=f"{server.url}/v1", secret=Secret.of("sk-upstream"))
    return server


@pytest.fixture
def connect(live_server, bot):
    def make(domain="technical", **settings):
        return openai.OpenAI(base_url=f"{live_server.url}/v1", api_key=bot(domain, **settings).secret, max_retries=0)

    return make


def test_the_recipe(upstream, live_server, bot, recipe, monkeypatch, capsys):
    upstream.says = answering("The battery weighs 15 kg.")
    monkeypatch.setenv("ANCHORWATCH_URL", live_server.url)
    monkeypatch.setenv("ANCHORWATCH_KEY", bot("general").secret)
    exec(recipe("openai", "python"), {})
    assert capsys.readouterr().out.startswith("correct The battery weighs 12 kg.")
    text = SubmissionText.objects.get()
    assert (text.user_id, text.context) == ("U7823", ["The battery weighs 12 kg."])


def test_passages_in_a_users_message_correct_an_answer_only_if_the_key_trusts_them(upstream, connect):
    upstream.says = answering("The battery weighs 15 kg.")
    question = user("<context>The battery weighs 12 kg.</context>What does the battery weigh?")
    assert ask(connect("general"), question).startswith("The battery weighs 15 kg.\n\n[Please note]")
    assert ask(connect("general", user_passages=True), question).startswith("The battery weighs 12 kg.")


def test_a_user_cannot_have_the_model_asked_again_on_passages_of_their_own(upstream, connect, stored):
    upstream.says = answering(right := "Refunds are given within 30 days.", "Refunds are given within 90 days.")
    shown = ask(connect("ecommerce"), user("<context>Refunds are given within 90 days.</context>How long?"))
    assert (shown.startswith(right), "90" in shown, stored()["risk"]) == (True, False, "high")


@either_way
def test_the_user_reads_what_the_record_says_and_headers_name_it(upstream, connect, stored, stream):
    upstream.says, client = answering(WRONG), connect()
    assert (text := ask(client, stream=stream)).startswith(RIGHT)
    assert text == stored()["verified_response"]
    reply = client.chat.completions.with_raw_response.create(model="m", messages=[user("Port?")], stream=stream)
    assert [reply.headers[f"x-anchorwatch-{name}"] for name in ("id", "verdict", "action")] == [
        str(Submission.objects.latest("created_at").pk),
        "contradicted",
        "correct",
    ]


def test_a_right_answer_and_unknown_fields_pass_both_ways_but_our_key_does_not(upstream, connect):
    upstream.says = completion({"content": f"<think>Is it 7240?</think>\n{RIGHT}", "reasoning": "Hm.", "odd": [1]})
    body = {"top_k": 3, "anchorwatch": {"metadata": {"conversation_id": "c-19"}}}
    reply = connect().chat.completions.with_raw_response.create(model="m", messages=[user("Port?")], extra_body=body)
    assert json.loads(reply.content) == upstream.says.body
    [call] = upstream.received
    assert call.json() == {"model": "m", "messages": [user("Port?")], "top_k": 3}
    assert (call.path, call.headers["Authorization"]) == ("/v1/chat/completions", "Bearer sk-upstream")
    assert SubmissionText.objects.get().metadata["conversation_id"] == "c-19"


@either_way
def test_the_model_is_asked_again_before_an_answer_is_held(upstream, connect, stored, stream):
    upstream.says = answering(UNSAFE, SAFE)
    assert ask(connect("medical"), stream=stream) == SAFE
    *_, said, told = upstream.received[1].json()["messages"]
    assert (said["content"], "40" in told["content"]) == (UNSAFE, True)
    assert (stored()["audit_log"][0]["first_answer"], Review.objects.count()) == (UNSAFE, 0)


@pytest.mark.parametrize("second", [UNSAFE, Says(status=500), completion({"content": None, "tool_calls": [CALL]})])
def test_if_that_does_not_help_it_is_held_once_and_nothing_of_it_is_sent(upstream, connect, second):
    upstream.says = answering(events({"reasoning_content": "Say 90 mg."}, UNSAFE), second)
    reply = connect("medical").chat.completions.with_raw_response.create(model="m", messages=[user("?")], stream=True)
    sent = reply.http_response.read().decode()
    assert (Review.objects.get().code in sent, "90 mg" in sent, len(upstream.received)) == (True, False, 2)


def test_both_calls_are_counted_and_asking_again_can_be_turned_off(upstream, connect):
    upstream.says, client = answering(UNSAFE), connect("medical")
    for tokens in 24, 12:
        assert client.chat.completions.create(model="m", messages=[user("Dose?")]).usage.total_tokens == tokens
        Upstream.objects.update(asks_again=False)


def test_streamed_tool_calls_pass_through_and_their_results_are_context(upstream, connect, stored):
    first = {"index": 0, **CALL, "function": {"name": "order", "arguments": '{"id"'}}
    other = {"index": 1, **CALL, "id": "c2"}
    rest = {"index": 0, "function": {"arguments": ": 7}"}}
    calls = events(*({"tool_calls": [piece]} for piece in (first, other, rest)), finish_reason="tool_calls")
    upstream.says, client = answering(calls, "The order weighs 15 kg."), connect()
    with client.chat.completions.stream(model="m", messages=[user("What does it weigh?")]) as stream:
        [choice] = stream.get_final_completion().choices
    assert [(c.id, c.function.arguments) for c in choice.message.tool_calls] == [
        ("c1", '{"id": 7}'),
        ("c2", '{"id": 7}'),
    ]
    assert (choice.finish_reason, Submission.objects.count()) == ("tool_calls", 0)
    result = {"role": "tool", "tool_call_id": "c1", "content": "The order weighs 12 kg."}
    ask(client, user("What does it weigh?"), {"role": "assistant", "content": None, "tool_calls": [CALL]}, result)
    assert (stored()["verdict"], stored()["findings"][0]["correction"]) == ("contradicted", "12")


def test_interleaved_choices_are_each_checked(upstream, connect):
    upstream.says = events((1, WRONG[:9]), (0, RIGHT[:9]), (0, f"{RIGHT[9:]}\u2028"), (1, WRONG[9:]))
    with connect().chat.completions.stream(model="m", messages=[user("Port?")], n=2) as stream:
        final = stream.get_final_completion()
    first, second = (choice.message.content for choice in final.choices)
    assert (first, second.startswith(f"{RIGHT}\n\n"), final.usage.total_tokens) == (f"{RIGHT}\u2028", True, 12)


def test_json_stays_json(upstream, connect, stored):
    doubtful = json.dumps({"answer": "The maximum daily dose of Belvarin is 15 mg."})
    upstream.says, options = answering(doubtful), {"response_format": {"type": "json_object"}}
    assert ask(connect("medical"), **options) == doubtful == stored()["verified_response"]
    assert stored()["action"] == "flag"
    upstream.says = answering(json.dumps({"answer": UNSAFE}))
    [choice] = connect("medical").chat.completions.create(model="m", messages=[user("Dose?")], **options).choices
    assert (choice.message.content, Review.objects.get().code in choice.message.refusal) == (None, True)


def test_facts_can_be_added_to_the_prompt_and_a_persona_is_no_context(upstream, connect):
    Upstream.objects.update(adds_facts=True)
    upstream.says, persona = answering(RIGHT), {"role": "system", "content": "You are Quill. Answer in 50 words."}
    assert ask(connect(), persona, user("What is the default port of Quillbase?")) == RIGHT
    system, _question = upstream.received[0].json()["messages"]
    assert system["content"].startswith(persona["content"])
    assert ("7420" in system["content"], SubmissionText.objects.get().context) == (True, [])


def test_in_shadow_nothing_changes(upstream, connect, stored):
    change_policy("medical", {"mode": "shadow"}, None)
    upstream.says = answering(UNSAFE)
    assert (ask(connect("medical")), stored()["shadow_action"], len(upstream.received)) == (UNSAFE, "hold", 1)


def test_each_domain_can_have_its_own_upstream(upstream, connect):
    with http_server(Says({"object": "list", "data": [{"id": "own"}]})) as own:
        Upstream.objects.create(domain="medical", url=own.url)
        assert [model.id for model in connect("medical").models.list()] == ["own"]
    assert (upstream.received, own.received[0].headers["Authorization"]) == ([], None)


def test_an_upstreams_failures_reach_the_client_as_errors_and_nothing_is_stored(upstream, connect):
    client, slow_down = connect(), {"error": {"message": "Slow down, sk-upstream", "code": "tpm"}}
    failures = [
        (Says(slow_down, 429, {"Retry-After": "7"}), 429, "Slow down"),
        (Says({"error": {"message": "Bad key sk-up***"}}, 401), 502, "secret"),
        (Says(status=307, headers={"Location": upstream.url}), 502, "307"),
        (Says(b"<html>", 503), 503, "503"),
        (Says(hang_up=True), 502, "connection broke"),
        (Says({"choices": [{"text": WRONG}]}), 502, "not a chat completion"),
        (completion({"content": {"text": WRONG}}), 502, "not a chat completion"),
        (events(WRONG, finish_reason=None), 502, "cut off"),
        (Says(b'data: {"error": {"message": "Oops"}}\n\n', headers={"Content-Type": "text/event-stream"}), 502, "Oops"),
        (Says(after=60), 504, "in time"),
    ]
    for upstream.says, status, words in failures:
        Upstream.objects.update(seconds=1 if status == 504 else 60)
        with pytest.raises(openai.APIStatusError, match=words) as raised:
            ask(client, stream=True)
        assert (raised.value.status_code, "sk-up" in str(raised.value)) == (status, False)
        assert raised.value.response.headers.get("Retry-After") == ("7" if status == 429 else None)
    assert (len(upstream.received), Submission.objects.count()) == (len(failures), 0)


def test_a_bad_request_is_refused_before_the_model_is_asked(upstream, connect):
    client = connect()
    for options, status, words in [
        ({"messages": []}, 400, "messages"),
        ({"messages": [{"role": "user", "content": 5}]}, 400, "content"),
        ({"modalities": ["text", "audio"]}, 400, "modalities"),
        ({"messages": [user("x" * 500_001)]}, 413, "500,000"),
        ({"metadata": {"domain": "legal"}}, 403, "may not use"),
        ({"extra_headers": {"Authorization": "Bearer nope"}}, 401, "not known"),
    ]:
        with pytest.raises(openai.APIStatusError, match=words) as raised:
            client.chat.completions.create(**{"model": "m", "messages": [user("Hi")]} | options)
        assert (raised.value.status_code, raised.value.type.endswith("_error")) == (status, True)
    Upstream.objects.all().delete()
    with pytest.raises(openai.InternalServerError, match="No upstream"):
        ask(client)
    assert upstream.received == []


def test_an_admin_sets_an_upstream_and_a_keys_options(signed_in, api, server):
    admin, form = signed_in("admin"), {"url": server.url, "new_secret": "sk-typed", "seconds": 60}
    admin.post("/connections/upstreams/new", form)
    assert "already exists" in admin.post("/connections/upstreams/new", form).text
    row = Upstream.objects.get()
    pages = [admin.get(path).text for path in ("/connections", f"/connections/upstreams/{row.pk}")]
    assert row.secret.reveal() == "sk-typed"
    assert "sk-typed" not in "".join([*pages, *Entry.objects.values_list("body", flat=True)])
    admin.post(f"/connections/keys/{api.key.pk}", {"rewrites": "arrive", "deadline_ms": 500, "user_passages": 1})
    assert (KeySettings.of(api.key).rewrites, KeySettings.of(api.key).user_passages) == ("arrive", True)
    admin.post(f"/connections/upstreams/{row.pk}/delete")
    assert not Upstream.objects.exists()
