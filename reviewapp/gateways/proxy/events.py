"""Server-sent events to one completion, and back. Fields that we do not know are carried along."""

import json
from collections.abc import Iterator
from typing import Any

_NAMES = {"role", "id", "type", "name", "format"}  # Some servers repeat these in each piece, so they are not joined.


def gather(stream: bytes) -> dict[str, Any]:
    """Raises ValueError if the stream was cut off, and the like if it is malformed."""
    completion: dict[str, Any] = {}
    choices: dict[int, dict[str, Any]] = {}
    for chunk in _chunks(stream):
        if chunk.get("error"):
            return chunk
        for piece in chunk.pop("choices", None) or ():
            choice = choices.setdefault(piece.get("index", 0), {"message": {}, "logprobs": None})
            _merge(choice, {"message": piece.pop("delta", None), "logprobs": piece.pop("logprobs", None)})
            choice |= _given(piece)
        completion |= _given(chunk)
    if not (choices and all(choice.get("finish_reason") for choice in choices.values())):
        raise ValueError("the stream was cut off")
    for choice in choices.values():
        if pieces := choice["message"].get("tool_calls"):
            choice["message"]["tool_calls"] = _tool_calls(pieces)
    return completion | {"object": "chat.completion", "choices": [choices[index] for index in sorted(choices)]}


def scatter(completion: dict[str, Any]) -> bytes:
    events = [*(json.dumps(chunk) for chunk in _as_chunks(completion)), "[DONE]"]
    return "".join(f"data: {event}\n\n" for event in events).encode()


def _chunks(stream: bytes) -> Iterator[dict[str, Any]]:
    data: list[bytes] = []
    for line in [*stream.removeprefix(b"\xef\xbb\xbf").splitlines(), b""]:  # Bytes split at CR and LF alone.
        if line.startswith(b"data:"):
            data.append(line[5:])
        elif not line:
            if (event := b"\n".join(data).strip()) and event != b"[DONE]":
                yield json.loads(event)
            data = []


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _merge(whole: dict[str, Any], piece: dict[str, Any]) -> None:
    for name, value in piece.items():
        known = whole.get(name)
        if isinstance(known, dict) and isinstance(value, dict):
            _merge(known, value)
        elif not known:
            whole[name] = known if value is None else value
        elif value and name not in _NAMES and isinstance(known, str | list):
            whole[name] += value


def _tool_calls(pieces: list[dict[str, Any]]) -> list[dict[str, Any]]:
    calls: dict[int, dict[str, Any]] = {}
    for piece in pieces:
        unnumbered = len(calls) if piece.get("id") else len(calls) - 1
        _merge(calls.setdefault(piece.pop("index", unnumbered), {}), piece)
    return [calls[index] for index in sorted(calls)]


def _as_chunks(completion: dict[str, Any]) -> Iterator[dict[str, Any]]:
    head = {name: value for name, value in completion.items() if name != "usage"} | {"object": "chat.completion.chunk"}
    for place, choice in enumerate(completion["choices"]):
        delta, index = {"role": "assistant"} | choice["message"], choice.get("index", place)
        if calls := delta.get("tool_calls"):
            delta["tool_calls"] = [{**call, "index": number} for number, call in enumerate(calls)]
        opening = {"index": index, "delta": delta, "logprobs": choice.get("logprobs"), "finish_reason": None}
        ending = {name: value for name, value in choice.items() if name not in ("message", "logprobs")}
        yield head | {"choices": [opening]}
        yield head | {"choices": [ending | {"index": index, "delta": {}}]}
    if completion.get("usage"):
        yield head | {"choices": [], "usage": completion["usage"]}
