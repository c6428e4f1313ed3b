"""Call these in the transaction that makes the event, so that neither is stored without the other."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from reviewapp.statements import select
from reviewapp.submissions.models import Submission, SubmissionText
from reviewapp.submissions.results import result_of
from reviewapp.webhooks.models import Delivery, Endpoint, Event
from verification.actions import Action
from verification.policy.wording import reference_code

_OF_THE_RESULT = ("id", "domain", "state", "verdict", "action", "risk", "decision", "incomplete", "verified_response")


def emit(event: Event, data: Mapping[str, Any], *, domain: str = "") -> None:
    """An event that is about no one answer. Its data holds no users' text, as erasure could not find it."""
    address(_listening(event, domain, None), event, data)


def announce(event: Event, submission: Submission) -> None:
    if endpoints := _listening(event, submission.domain, submission.key_id):
        address(endpoints, event, _about(submission), submission.text)


@contextmanager
def announcing(event: Event, submission: Submission) -> Iterator[None]:
    """Around a change to a checked answer. If that lifts a hold, or takes back what the user read, say so too."""
    read, held = _released(submission), submission.action == Action.HOLD
    yield
    announce(event, submission)
    if held and event is Event.CHECK_FINISHED and submission.action != Action.HOLD:
        announce(Event.HOLD_LIFTED, submission)
    if read is not None and read != _released(submission):
        announce(Event.ANSWER_RETRACTED, submission)


def address(
    endpoints: Iterable[Endpoint], event: str, data: Mapping[str, Any], owner: SubmissionText | None = None
) -> None:
    message = {"type": event, "timestamp": timezone.now(), "data": data}
    body = json.dumps(message, cls=DjangoJSONEncoder, ensure_ascii=False)
    Delivery.objects.bulk_create(Delivery(endpoint=to, owner=owner, event=event, body=body) for to in endpoints)


def _listening(event: Event, domain: str, key_id: int | None) -> list[Endpoint]:
    return [endpoint for endpoint in select(Endpoint, "enabled") if endpoint.wants(event, domain, key_id)]


def _about(submission: Submission) -> dict[str, Any]:
    result, metadata = result_of(submission), submission.text.metadata
    return {name: result[name] for name in _OF_THE_RESULT} | {
        "reference": reference_code(result["id"]),
        "conversation_id": metadata.get("conversation_id"),
        "user_id": metadata.get("user_id"),
    }


def _released(submission: Submission) -> str | None:
    """The answer's words as the user has them, without our notes. None while it is withheld."""
    action, text = Action(submission.action), submission.text
    if action.withholds:
        return None
    if action is not Action.CORRECT:
        return text.response
    return text.shown if submission.decision else submission.current_run.text.result["suggested_response"]
