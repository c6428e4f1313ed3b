"""A signed event, from its bytes to an Arrival."""

from collections.abc import Mapping
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed
from standardwebhooks import Webhook, WebhookVerificationError

from reviewapp.intake import limits
from reviewapp.intake.documents import parse_json, size_of
from reviewapp.outbound.replies import CallFailed
from reviewapp.sync.applying import settle
from reviewapp.sync.jobs import apply_if_small
from reviewapp.sync.models import Arrival, Feed, file_name, validate_table_address

_MOST_ROWS = 5000
_LONGEST_ID = 255
_CLOCKS_DIFFER = timedelta(minutes=5)


class IdReused(Exception):
    pass


class SyncFile(serializers.Serializer[Any]):
    url = serializers.CharField(max_length=2000, validators=[validate_table_address], help_text="In the feed's folder.")
    sha256 = serializers.RegexField(r"^[0-9a-fA-F]{64}$")


def _rows(help_text: str) -> serializers.ListField:
    child = serializers.DictField(allow_empty=False)
    return serializers.ListField(child=child, max_length=_MOST_ROWS, required=False, help_text=help_text)


class SyncEvent(serializers.Serializer[Any]):
    timestamp = serializers.DateTimeField(help_text="When this was true at the source, with its offset from UTC.")
    rows = _rows("Terms and facts that are new or changed, with the columns of an imported table.")
    deleted = _rows("Terms and facts that are gone. The columns of their keys are enough.")
    file = SyncFile(required=False, help_text="The whole table, in place of `rows` and `deleted`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        written = parse_datetime(self.initial_data["timestamp"])
        if written is None or written.tzinfo is None:
            raise serializers.ValidationError({"timestamp": "Give its offset from UTC, as in 2026-03-01T09:30:00Z."})
        if attrs["timestamp"] > timezone.now() + _CLOCKS_DIFFER:
            raise serializers.ValidationError({"timestamp": "It is in the future, and would outrank later events."})
        if ("file" in attrs) == ("rows" in attrs or "deleted" in attrs):
            raise serializers.ValidationError("Send `rows` and `deleted`, or else `file`.")
        url = attrs["file"]["url"] if "file" in attrs else ""
        if url and not (self.context["feed"].may_fetch(url) and file_name(url).name):
            raise serializers.ValidationError({"file.url": "It is not a file in the folder that an admin has set."})
        return attrs


def receive(name: str, body: bytes, headers: Mapping[str, str]) -> Arrival:
    """Rows are applied before this returns, and a file by a job. Raise APIException, IdReused or Conflict."""
    feed, message_id = _signer(name, body, headers), headers["webhook-id"]
    if len(message_id) > _LONGEST_ID:
        raise serializers.ValidationError({"webhook-id": f"Past the limit of {_LONGEST_ID} characters."})
    size_of(document := parse_json(body), limits.BODY.most)  # It refuses what cannot be stored.
    event = SyncEvent(data=document, context={"feed": feed})
    event.is_valid(raise_exception=True)
    arrival = _arrival(feed, message_id, sha256(body).hexdigest(), event.validated_data)
    return arrival if arrival.url else settle(arrival.pk)


def _signer(name: str, body: bytes, headers: Mapping[str, str]) -> Feed:
    """A stranger cannot tell an unknown feed from a wrong secret."""
    try:
        feed = Feed.objects.get(name=name, enabled=True)
        if not feed.signing_secret:
            raise WebhookVerificationError("no secret has been made")
        Webhook(feed.signing_secret.reveal()).verify(body, dict(headers), json_parse=False)
    except Feed.DoesNotExist, WebhookVerificationError, CallFailed, ValueError:
        raise AuthenticationFailed(
            "No feed of this name is on, or the signature is wrong, or `webhook-timestamp` is over 5 minutes off."
        ) from None
    return feed


@transaction.atomic
def _arrival(feed: Feed, message_id: str, digest: str, event: Mapping[str, Any]) -> Arrival:
    """A repeat gets the first one's. What failed may be sent again under its id, mended or not."""
    file = event.get("file", {})
    content = {"digest": digest, "at": event["timestamp"], "url": file.get("url", "")}
    content |= {"rows": event.get("rows", []), "deleted": event.get("deleted", [])}
    content["sha256"] = file.get("sha256", "").lower()
    feed.arrivals.filter(message_id=message_id, state=Arrival.State.FAILED).delete()
    arrival, is_new = feed.arrivals.get_or_create(message_id=message_id, defaults=content)
    if arrival.digest != digest:
        raise IdReused
    if is_new and arrival.url:
        apply_if_small.enqueue(arrival=arrival.pk)
    return arrival
