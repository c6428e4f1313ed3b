from typing import Any
from uuid import UUID

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.roles import Role
from reviewapp.api.base import KeyView
from reviewapp.api.paging import PageQuery, page, page_of
from reviewapp.api.shapes import QueuePlace, Result, ReviewItem
from reviewapp.api.submissions import result_for
from reviewapp.intake import limits
from reviewapp.intake.fields import Text
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.leasing import lease_next
from reviewapp.review.models import Decision, Review
from reviewapp.submissions.results import result_of

_PLACE = QueuePlace()


class DecisionRequest(serializers.Serializer[Any]):
    decision = serializers.ChoiceField(
        Decision.Kind.values, error_messages={"invalid_choice": f"Must be one of: {', '.join(Decision.Kind.values)}."}
    )
    text = Text(limits.RESPONSE, required=False, allow_blank=True, allow_null=True, help_text="For an edit.")
    comment = Text(limits.COMMENT, required=False, allow_blank=True, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> Choice:
        kind = Decision.Kind(attrs["decision"])
        text = attrs.get("text") or "" if kind == Decision.Kind.EDIT else ""
        if kind == Decision.Kind.EDIT and not text.strip():
            raise serializers.ValidationError({"text": "An edit needs the text to show the user."}, "required")
        return Choice(kind, text, attrs.get("comment") or "")


def _item(review: Review) -> dict[str, Any]:
    text = review.submission.text
    asked = {"query": text.query, "response": text.response, "review": _PLACE.to_representation(review)}
    return result_of(review.submission) | asked


class Reviews(KeyView):
    roles = (Role.REVIEWER,)

    @extend_schema(operation_id="list_reviews", parameters=[PageQuery], responses=page_of("ReviewPage", ReviewItem))
    def get(self, request: Request) -> Response:
        """The open items, the most urgent first."""
        reviews = Review.objects.visible_to(self.key, Role.REVIEWER).open().most_urgent_first()
        return page(request, reviews.with_results(), _item)


class NextReview(KeyView):
    roles = (Role.REVIEWER,)

    @extend_schema(
        operation_id="lease_next_review",
        request=None,
        responses={200: ReviewItem, 204: OpenApiResponse(description="Nothing is free.")},
    )
    def post(self, request: Request) -> Response:
        """Lease the most urgent item that nobody holds, for ten minutes."""
        if review := lease_next(self.key):
            return Response(_item(Review.objects.with_results().get(pk=review.pk)))
        return Response(status=204)


class Decide(KeyView):
    roles = (Role.REVIEWER,)

    @extend_schema(operation_id="decide", request=DecisionRequest, responses=Result)
    def post(self, request: Request, id: UUID) -> Response:
        """Decide an item, taking its lease if that is free. 409 if another holds it, or it is closed."""
        decide(id, self.key, self.read(DecisionRequest))
        return result_for(self, id)
