"""One chat completion: brief the model, ask it, check each choice, and ask again rather than hold."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from anchors.snapshot import knowledge_for
from reviewapp.accounts.models import Key
from reviewapp.gateways.answers import answered
from reviewapp.gateways.conversations import Message
from reviewapp.gateways.models import Upstream
from reviewapp.gateways.outcomes import explained, reassessed, shown_as
from reviewapp.gateways.proxy.upstream import Completion, UpstreamFailed, complete
from reviewapp.intake.limits import TooLarge
from reviewapp.intake.orders import Order
from reviewapp.pipeline.accepting import accept
from reviewapp.pipeline.checking import Checked, check, tools_for
from reviewapp.pipeline.writing import writing
from reviewapp.policies.store import settings_for
from reviewapp.submissions.models import Submission, new_id
from verification.actions import Action
from verification.briefing import brief

Choice = dict[str, Any]

_CALLS = ("tool_calls", "function_call")
_WITH_CALLS = (*_CALLS, "reasoning_content", "reasoning_details")  # Servers want these back with a tool's result.


@dataclass(frozen=True, slots=True)
class _Attempt:
    choice: Choice
    order: Order
    checked: Checked


class Exchange:
    def __init__(self, upstream: Upstream, request: dict[str, Any], asked: Order, *, wants_json: bool) -> None:
        self._upstream, self._asked, self._wants_json = upstream, asked, wants_json
        self._request = request | {"messages": _briefed(request["messages"], asked)} if upstream.adds_facts else request

    def run(self, key: Key) -> tuple[Completion, list[Submission]]:
        """The completion as its user may have it, and a submission for each choice that says anything."""
        completion = complete(self._upstream, self._request)
        attempts = {}
        for place, choice in enumerate(completion["choices"]):
            if first := self._check(choice, str(new_id())):
                attempts[place] = self._fitted(self._asked_again(first, completion) or first)
        for place, attempt in attempts.items():
            index = completion["choices"][place].get("index", place)
            completion["choices"][place] = self._shown(attempt) | {"index": index}
        if not attempts:
            return completion, []
        with writing():
            return completion, [accept(attempt.order, key, attempt.checked) for attempt in attempts.values()]

    def _check(self, choice: Choice, reference: str) -> _Attempt | None:
        order = answered(self._asked, Message("assistant", choice["message"].get("content")).text)
        return _Attempt(choice, order, check(order, reference)) if order else None

    def _asked_again(self, first: _Attempt, completion: Completion) -> _Attempt | None:
        """None if the first answer is the one to go by."""
        result, start = first.checked.result, time.perf_counter()
        worth_asking = result.action is Action.HOLD and result.retry_prompt and not _calls_tools(first.choice)
        if not (worth_asking and self._upstream.asks_again):
            return None
        said = {"role": "assistant", "content": result.answer.response}
        messages = [*self._request["messages"], said, {"role": "user", "content": result.retry_prompt}]
        request = {name: value for name, value in self._request.items() if name != "n"} | {"messages": messages}
        with suppress(UpstreamFailed, TooLarge):
            again = complete(self._upstream, request)
            _add_usage(completion.get("usage"), again.get("usage"))
            if again["choices"] and (second := self._check(again["choices"][0], result.id)):
                step = {"step": "asked_again", "ms": round(1000 * (time.perf_counter() - start), 1)}
                step |= {"first_answer": result.answer.response, "retry_prompt": result.retry_prompt}
                traced = reassessed(second.checked, audit_log=(step, *second.checked.result.assessment.audit_log))
                return _Attempt(second.choice, second.order, explained(traced, "retried"))
        return None

    def _fitted(self, attempt: _Attempt) -> _Attempt:
        """A note after JSON would break it."""
        result = attempt.checked.result
        if not (self._wants_json and result.action in (Action.CORRECT, Action.FLAG)):
            return attempt
        text = (result.ruling.rewrites and result.suggested_response) or result.answer.response
        return _Attempt(
            attempt.choice, attempt.order, explained(shown_as(attempt.checked, result.action, text), "json")
        )

    def _shown(self, attempt: _Attempt) -> Choice:
        """Reasoning, log probabilities and the like give away the words that were replaced, so they go too."""
        choice, result = attempt.choice, attempt.checked.result
        if result.action is Action.PASS:
            return choice
        calls = _calls_tools(choice)
        message = {"role": "assistant", "content": result.verified_response}
        message |= {name: value for name, value in choice["message"].items() if calls and name in _WITH_CALLS}
        if self._wants_json and result.action.withholds:
            message |= {"content": None, "refusal": result.verified_response}  # type: ignore[dict-item]
        finish_reason = "stop" if result.action.withholds and not calls else choice.get("finish_reason")
        return {"message": message, "logprobs": None, "finish_reason": finish_reason}


def _calls_tools(choice: Choice) -> bool:
    return any(choice["message"].get(name) for name in _CALLS)


def _briefed(messages: list[dict[str, Any]], asked: Order) -> list[dict[str, Any]]:
    """Many chat templates allow one system message only, and only as the first."""
    domain = asked.answer.domain
    known = brief(asked.answer.query, knowledge_for(domain), tools_for(asked.as_of, settings_for(domain))).prompt
    if not known:
        return messages
    first, *rest = messages
    if first["role"] not in ("system", "developer"):
        return [{"role": "system", "content": known}, *messages]
    content = first.get("content") or ""
    joined = f"{content}\n\n{known}" if isinstance(content, str) else [*content, {"type": "text", "text": known}]
    return [first | {"content": joined}, *rest]


def _add_usage(total: Any, more: Any) -> None:
    if isinstance(total, dict) and isinstance(more, dict):
        for name in total.keys() & more.keys():
            if isinstance(total[name], int | float) and isinstance(more[name], int | float):
                total[name] += more[name]
            else:
                _add_usage(total[name], more[name])
