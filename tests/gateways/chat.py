"""A model's server, as far as its protocol goes."""

import json

from tests.loopback import Says

RIGHT, WRONG = "The default port of Quillbase is 7420.", "The default port of Quillbase is 7240."
SAFE, UNSAFE = "The maximum daily dose of Orvanex is 40 mg.", "The maximum daily dose of Orvanex is 90 mg."
USAGE = {"prompt_tokens": 5, "completion_tokens": 7, "total_tokens": 12}

_HEAD = {"id": "chatcmpl-1", "created": 1, "model": "m"}


def user(text):
    return {"role": "user", "content": text}


def events(*deltas, finish_reason="stop"):
    """A stream. Each delta is text, the fields of a delta, or a pair of a choice's index and either."""
    pairs = [delta if isinstance(delta, tuple) else (0, delta) for delta in deltas]
    choices = [{"index": i, "delta": {"content": d} if isinstance(d, str) else d} for i, d in pairs]
    if finish_reason:
        choices += [{"index": i, "delta": {}, "finish_reason": finish_reason} for i in dict(pairs)]
    chunks = [*({"choices": [choice]} for choice in choices), {"choices": [], "usage": USAGE}]
    lines = [json.dumps(_HEAD | {"object": "chat.completion.chunk"} | chunk, ensure_ascii=False) for chunk in chunks]
    body = "".join(f"data: {line}\n\n" for line in [*lines, "[DONE]"])
    return Says(f": keep-alive\n\n{body}".encode(), headers={"Content-Type": "text/event-stream"})


def completion(*messages):
    choices = [
        {"index": i, "message": {"role": "assistant"} | ({"content": m} if isinstance(m, str) else m)}
        for i, m in enumerate(messages)
    ]
    body = {"object": "chat.completion", "choices": [c | {"finish_reason": "stop"} for c in choices], "usage": USAGE}
    return Says(_HEAD | body, headers={"Content-Type": "application/json"})


def answering(*texts):
    """Gives each text in turn and then the last again, in pieces of three characters if a stream is asked for."""
    left = list(texts)

    def says(received):
        text = left.pop(0) if len(left) > 1 else left[0]
        if isinstance(text, Says):
            return text
        pieces = (text[start : start + 3] for start in range(0, len(text), 3))
        return events(*pieces) if received.json().get("stream") else completion(text)

    return says


def ask(client, *messages, stream=False, **options):
    """The text that the client's user reads."""
    messages = messages or [user("Tell me.")]
    reply = client.chat.completions.create(model="m", messages=messages, stream=stream, **options)
    if not stream:
        return reply.choices[0].message.content
    return "".join(choice.delta.content or "" for chunk in reply for choice in chunk.choices)
