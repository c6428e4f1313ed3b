from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import Model, QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)


def page[Row: Model](request: Request, rows: QuerySet[Row], show: Callable[[Row], object]) -> Response:
    """One page of ordered rows, as `{"results", "next"}`. Nothing is counted."""
    query = PageQuery(data=request.query_params)
    query.is_valid(raise_exception=True)
    start, limit = query.validated_data["offset"], query.validated_data["limit"]
    found: Sequence[Row] = list(rows[start : start + limit + 1])
    following = replace_query_param(request.build_absolute_uri(), "offset", start + limit) if found[limit:] else None
    return Response({"results": [show(row) for row in found[:limit]], "next": following})


def page_of(name: str, item: type[serializers.Serializer[Any]]) -> Any:
    """A page's schema."""
    return inline_serializer(name, {"results": item(many=True), "next": serializers.URLField(allow_null=True)})
