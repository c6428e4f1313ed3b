"""Dify's moderation extension. When an output call fails Dify shows the unchecked answer, so none may fail."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from django.db import Error as DatabaseError
from msgspec import Struct, field
from rest_framework.exceptions import APIException, AuthenticationFailed, NotAuthenticated, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.gateways.answers import answered
from reviewapp.gateways.base import GatewayView
from reviewapp.gateways.fragments import Fragment, follow
from reviewapp.gateways.outcomes import blocked, explained
from reviewapp.intake.orders import Order
from reviewapp.pipeline.checking import Checked, unchecked
from reviewapp.submissions.results import result_of
from reviewapp.turns import NO_TURN, Overloaded
from verification.actions import Action
from verification.policy import Policy
from verification.policy.wording import fallback_text
from verification.text.languages import detect

logger = logging.getLogger(__name__)

_UNCHANGED = {"flagged": False, "action": "direct_output", "preset_response": ""}


class _Params(Struct):
    app_id: str | None = None
    text: str | None = None


class _Call(Struct):
    point: Literal["ping", "app.moderation.input", "app.moderation.output"]
    params: _Params | None = field(default_factory=_Params)


class Dify(GatewayView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if NO_TURN in request.META:
            raise Overloaded
        super().initial(request, *args, **kwargs)

    def post(self, request: Request) -> Response:
        call = self.body_as(_Call)
        params = call.params or _Params()
        order = self._order(params)  # A key that cannot pick a domain fails the ping, while somebody is looking.
        if call.point == "ping":
            return Response({"result": "pong"})
        if call.point == "app.moderation.input":
            return Response(_UNCHANGED)
        if params.text is None:
            raise ValidationError({"params.text": "This field is required."}, "required")
        return Response(self._moderate(order, params.text, self.source(params.app_id)))

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, NotAuthenticated | AuthenticationFailed):
            return super().handle_exception(exc)
        call = None
        with suppress(APIException):
            call = self.body_as(_Call)
        if call and call.point == "app.moderation.output" and call.params and call.params.text:
            logger.error("An answer from Dify could not be checked", exc_info=exc)
            return Response(self._unchecked(call.params, exc))
        if call and call.point == "app.moderation.input" and isinstance(exc, Overloaded):
            return Response(_UNCHANGED)
        return Response(status=503) if isinstance(exc, Overloaded) else super().handle_exception(exc)

    def _order(self, params: _Params) -> Order:
        return self.order_for({"metadata": {"gateway": "dify", "app_id": params.app_id}})

    def _moderate(self, asked: Order, text: str, source: str) -> dict[str, Any]:
        if (order := answered(asked, text)) is None:
            return _UNCHANGED
        [(fragment, submission)] = follow({source: order}, self.key, _deliver)
        if submission.action != Action.PASS:
            return _replacing(Action(submission.action), result_of(submission)["verified_response"])
        replaced_before = fragment.earlier and fragment.earlier.action != Action.PASS
        return _replacing(Action.PASS, text) if replaced_before else _UNCHANGED

    def _unchecked(self, params: _Params, failure: Exception) -> dict[str, Any]:
        """What the policy does when no check finishes, or else the fallback. With nothing stored, nothing is held."""
        text = params.text or ""
        if not isinstance(failure, DatabaseError | OSError | Overloaded):
            with suppress(Exception):
                checked = unchecked(replace(self._order(params).answer, response=text), "")
                result = (blocked(checked) if checked.result.action.withholds else checked).result
                return (
                    _UNCHANGED if result.action is Action.PASS else _replacing(result.action, result.verified_response)
                )
        return _replacing(Action.BLOCK, fallback_text(detect(text).code, Policy()))


def _deliver(fragments: Sequence[Fragment]) -> list[Checked]:
    checks = (fragment.checked for fragment in fragments)
    return [checked if checked.result.action is Action.PASS else explained(checked, "dify") for checked in checks]


def _replacing(action: Action, text: str) -> dict[str, Any]:
    if action.withholds:
        return {"flagged": True, "action": "direct_output", "preset_response": text}
    return {"flagged": True, "action": "overridden", "text": text}
