from typing import Annotated, Any, Literal

from django.http import HttpResponse, JsonResponse
from msgspec import Meta, Struct
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.gateways.base import GatewayView
from reviewapp.gateways.conversations import Message, request_from
from reviewapp.gateways.proxy.events import scatter
from reviewapp.gateways.proxy.exchange import Exchange
from reviewapp.gateways.proxy.upstream import UpstreamFailed, list_models, upstream_for
from reviewapp.intake import limits
from reviewapp.intake.faults import describe, faults_in
from reviewapp.intake.orders import Order

_OURS = "anchorwatch"  # The one field of a request that the upstream does not get.
_ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class _Format(Struct):
    type: str = "text"


class _Ours(Struct, forbid_unknown_fields=True):
    context: list[Any] | None = None
    metadata: dict[str, Any] | None = None
    as_of: str | None = None


class _Chat(Struct):
    messages: Annotated[list[Message], Meta(min_length=1)]
    stream: bool | None = None
    modalities: list[Literal["text"]] | None = None  # Speech could not be checked.
    response_format: _Format | None = None
    user: str | None = None
    safety_identifier: str | None = None
    metadata: dict[str, Any] | None = None
    anchorwatch: _Ours | None = None


class _OpenAIView(GatewayView):
    def handle_exception(self, exc: Exception) -> Response:
        blank = dict.fromkeys(("message", "type", "param", "code"))
        if isinstance(exc, UpstreamFailed):
            return Response({"error": blank | exc.error}, exc.status, headers=exc.headers)
        response = super().handle_exception(exc)
        if isinstance(exc, APIException):
            fault, kind = faults_in(exc)[0], _ERROR_TYPES.get(response.status_code, "invalid_request_error")
            error = {"message": describe(exc), "type": kind, "param": fault["field"] or None, "code": fault["code"]}
            response.data = {"error": error}
        return response


class ChatCompletions(_OpenAIView):
    def post(self, request: Request) -> HttpResponse:
        chat = self.body_as(_Chat)
        order = self._order(chat)
        forwarded = {name: value for name, value in self.body.items() if name != _OURS}
        wants_json = bool(chat.response_format and chat.response_format.type.startswith("json"))
        try:
            exchange = Exchange(upstream_for(order.answer.domain), forwarded, order, wants_json=wants_json)
            completion, submissions = exchange.run(self.key)
        except RecursionError:
            raise ParseError(f"The JSON is nested too deeply. {limits.DEPTH.message}") from None
        reply = HttpResponse(scatter(completion), "text/event-stream") if chat.stream else JsonResponse(completion)
        for name in ("id", "verdict", "action") if submissions else ():
            reply[f"X-Anchorwatch-{name.title()}"] = ", ".join(str(getattr(one, name)) for one in submissions)
        return reply

    def _order(self, chat: _Chat) -> Order:
        ours = chat.anchorwatch or _Ours()
        asked = request_from(chat.messages, trusts_users=self.key_settings.user_passages, context=ours.context)
        user = {"user_id": user_id} if (user_id := chat.safety_identifier or chat.user) else {}
        metadata = {**user, **(chat.metadata or {}), **(ours.metadata or {}), "gateway": "openai"}
        return self.order_for(asked | {"metadata": metadata, "as_of": ours.as_of})


class Models(_OpenAIView):
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(list_models(upstream_for(self.order_for({}).answer.domain)), "application/json")
