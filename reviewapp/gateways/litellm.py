"""LiteLLM's generic guardrail API: one call shows the request, and later ones the answer."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct, field
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.models import Key
from reviewapp.api.access import KeyAuthentication
from reviewapp.gateways.answers import answered
from reviewapp.gateways.base import GatewayView
from reviewapp.gateways.conversations import Message, request_from
from reviewapp.gateways.fragments import Fragment, follow
from reviewapp.gateways.models import KeySettings, Prompt
from reviewapp.gateways.outcomes import blocked, explained, shown_as
from reviewapp.intake.limits import Limit
from reviewapp.intake.orders import Order
from reviewapp.pipeline.checking import Checked
from reviewapp.pipeline.writing import writing
from reviewapp.submissions.results import result_of
from verification.actions import Action

_TEXTS = Limit("texts", 128, "texts in one response")
_UNCHANGED = {"action": "NONE"}


class _Caller(Struct):
    user_api_key_hash: str | None = None
    user_api_key_end_user_id: str | None = None


class _Call(Struct):
    input_type: Literal["request", "response"]
    texts: list[str] | None = None
    structured_messages: list[Message] | None = None
    litellm_call_id: str | None = None
    litellm_trace_id: str | None = None
    request_data: _Caller | None = field(default_factory=_Caller)
    additional_provider_specific_params: dict[str, Any] | None = None


class _ApiKeyHeader(KeyAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Key]:
        if secret := request.META.get("HTTP_X_API_KEY"):
            request.META["HTTP_AUTHORIZATION"] = f"Bearer {secret}"
        return super().authenticate(request)


class Guardrail(GatewayView):
    authentication_classes = (_ApiKeyHeader,)

    def post(self, request: Request) -> Response:
        call = self.body_as(_Call)
        caller = call.request_data or _Caller()
        source = self.source(caller.user_api_key_hash, call.litellm_call_id)
        asked = self._request_in(call, source)
        order = self.order_for(asked | {"metadata": _metadata(call, caller)})
        if call.input_type == "response":
            return Response(self._guard(order, call.texts or [], source))
        if call.litellm_call_id and asked:
            with writing():
                Prompt(source, order.user_id, asked).save()
        return Response(_UNCHANGED)

    def _request_in(self, call: _Call, source: str) -> dict[str, Any]:
        messages = list(call.structured_messages or ())
        while call.input_type == "response" and messages and messages[-1].role == "assistant":
            messages.pop()  # The answer itself.
        if messages:
            return request_from(messages, trusts_users=self.key_settings.user_passages)
        kept = Prompt.objects.filter(source=source).values_list("request", flat=True)
        return (kept.first() or {}) if call.input_type == "response" else {}

    def _guard(self, asked: Order, texts: list[str], source: str) -> dict[str, Any]:
        _TEXTS.check(len(texts))
        orders = {place: order for place, text in enumerate(texts) if (order := answered(asked, text))}
        asker = asked.user_id, asked.answer.query  # The call id may be null.
        by_source = {self.source(source, *asker, place): order for place, order in orders.items()}
        rewrites = self.key_settings.rewrites == KeySettings.Rewrites.ARRIVE
        stored = follow(by_source, self.key, _rewritten if rewrites else self._without_rewrites, whole=rewrites)
        results = {place: result_of(submission) for place, (_, submission) in zip(orders, stored, strict=True)}
        changed = {place: result for place, result in results.items() if result["action"] != Action.PASS}
        if changed and rewrites:
            shown = [changed[place]["verified_response"] if place in changed else t for place, t in enumerate(texts)]
            return {"action": "GUARDRAIL_INTERVENED", "texts": shown}
        withheld = [result for result in changed.values() if Action(result["action"]).withholds]
        if reason := max(withheld, key=lambda result: result["action"] == Action.HOLD, default=None):
            return {"action": "BLOCKED", "blocked_reason": reason["verified_response"]}
        return _UNCHANGED

    def _without_rewrites(self, fragments: Sequence[Fragment]) -> list[Checked]:
        """A block fails the whole call, so it takes every choice with it."""
        bare = self.key_settings.rewrites == KeySettings.Rewrites.NOTICES_OPTIONAL
        passing = {Action.PASS, Action.FLAG} if bare else {Action.PASS}
        stops = any(fragment.checked.result.action not in passing for fragment in fragments)
        return [_stopped(fragment) if stops else _bare(fragment.checked) for fragment in fragments]


def _metadata(call: _Call, caller: _Caller) -> dict[str, Any]:
    known = {"user_id": caller.user_api_key_end_user_id, "conversation_id": call.litellm_trace_id}
    given = call.additional_provider_specific_params or {}
    return {**given, **{n: value for n, value in known.items() if value and n not in given}, "gateway": "litellm"}


def _rewritten(fragments: Sequence[Fragment]) -> list[Checked]:
    return [fragment.checked for fragment in fragments]


def _bare(checked: Checked) -> Checked:
    if checked.result.action is Action.PASS:
        return checked
    return explained(shown_as(checked, Action.FLAG, checked.result.answer.response), "litellm_bare")


def _stopped(fragment: Fragment) -> Checked:
    checked, earlier = fragment.checked, fragment.earlier
    if not checked.result.action.withholds:
        checked = explained(blocked(checked), "litellm_blocked")
    if earlier and not Action(earlier.action).withholds:
        return explained(checked, "litellm_streamed", count=len(earlier.text.response))
    return explained(checked, "litellm_perhaps_streamed")
