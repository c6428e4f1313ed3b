from typing import Any
from uuid import UUID

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.api import idempotency
from reviewapp.api.base import KeyView
from reviewapp.api.shapes import Result
from reviewapp.intake import limits
from reviewapp.intake.fields import Text
from reviewapp.intake.orders import OrderReader, VerifyRequest
from reviewapp.pipeline.accepting import submit, verify
from reviewapp.review.reopening import report
from reviewapp.submissions.models import Submission
from reviewapp.submissions.results import result_of


class ReportRequest(serializers.Serializer[Any]):
    comment = Text(limits.COMMENT, required=False, allow_blank=True, allow_null=True)


def _one_or_many(name: str, item: type[serializers.Serializer[Any]]) -> PolymorphicProxySerializer:
    return PolymorphicProxySerializer(name, [item(), item(many=True)], resource_type_field_name=None, many=False)


def result_for(view: KeyView, pk: UUID) -> Response:
    return Response(result_of(Submission.objects.visible_to(view.key).with_results().get(pk=pk)))


class Verify(KeyView):
    @extend_schema(operation_id="verify", request=VerifyRequest, responses=Result, parameters=[idempotency.HEADER])
    def post(self, request: Request) -> Response:
        """Check one answer now, and store it."""
        order = OrderReader(self.key.submit_scope).read(self.body)
        [submission] = idempotency.once(self, lambda stored: [verify(order, self.key, stored)])
        return Response(result_of(submission))


class Submit(KeyView):
    @extend_schema(
        operation_id="submit",
        request=_one_or_many("VerifyRequests", VerifyRequest),
        responses={202: _one_or_many("Results", Result)},
        parameters=[idempotency.HEADER],
    )
    def post(self, request: Request) -> Response:
        """Store one answer, or a list of them (all or nothing), for workers to check."""
        reader, many = OrderReader(self.key.submit_scope), isinstance(self.body, list)
        orders = reader.read_all(self.body) if many else [reader.read(self.body)]
        results = [result_of(s) for s in idempotency.once(self, lambda stored: submit(orders, self.key, stored))]
        return Response(results if many else results[0], status=202)


class SubmissionResult(KeyView):
    @extend_schema(operation_id="get_submission", responses=Result)
    def get(self, request: Request, id: UUID) -> Response:
        """The result as it stands."""
        return result_for(self, id)


class Report(KeyView):
    @extend_schema(operation_id="report", request=ReportRequest, responses=Result)
    def post(self, request: Request, id: UUID) -> Response:
        """A user complained, so put this answer in the review queue."""
        report(id, self.key, self.read(ReportRequest).get("comment") or "")
        return result_for(self, id)
