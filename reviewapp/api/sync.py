from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from anchors import changes
from reviewapp.api.base import KeyView
from reviewapp.api.errors import Conflict
from reviewapp.sync.events import IdReused, SyncEvent, receive
from reviewapp.sync.models import Arrival

_HEADERS = [
    OpenApiParameter(f"webhook-{name}", location=OpenApiParameter.HEADER, required=True)
    for name in ("id", "timestamp", "signature")
]


class SyncReport(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    state = serializers.CharField(help_text="`applied`, `held` for a curator, `declined`, or `pending` for a file.")
    counts = serializers.DictField(source="report.counts", default=dict, help_text="By kind of row and of change.")
    unchanged = serializers.IntegerField(source="report.unchanged", default=0)
    late = serializers.IntegerField(source="report.late", default=0, help_text="Rows skipped for newer ones.")
    changes = serializers.ListField(source="report.examples", default=list, help_text="The first hundred.")


class Sync(KeyView):
    """Changed terms and facts from the system that owns them, signed as Standard Webhooks. It takes no API key."""

    authentication_classes = ()

    def get_authenticate_header(self, request: Request) -> str:
        return "Signature"

    @extend_schema(
        operation_id="sync",
        auth=[],
        parameters=_HEADERS,
        request=SyncEvent,
        responses={200: SyncReport, 202: SyncReport},
    )
    def post(self, request: Request, feed: str) -> Response:
        try:
            arrival = receive(feed, self.raw, request.headers)
        except IdReused:
            raise Conflict({"webhook-id": "An event with another body has had this id."}) from None
        except changes.Conflict:
            raise Conflict("Other changes kept coming first. Send it again.") from None
        if arrival.state == Arrival.State.FAILED:
            raise serializers.ValidationError(arrival.report["problems"])
        waits = arrival.state in (Arrival.State.PENDING, Arrival.State.HELD)
        return Response(SyncReport(arrival).data, 202 if waits else 200)
