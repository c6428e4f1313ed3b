"""A request to check one answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.utils import timezone
from rest_framework import serializers
from rest_framework.exceptions import APIException, PermissionDenied

from anchors.models import GENERAL, Domain
from reviewapp.accounts.roles import Scope, reaches
from reviewapp.intake import limits
from reviewapp.intake.documents import size_of
from reviewapp.intake.fields import Context, History, Metadata, Text, WholeNumber
from reviewapp.statements import fetch
from verification.answer import Answer, Turn

DEFAULT_DEADLINE_MS = 2000
_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


@dataclass(frozen=True, slots=True)
class Order:
    answer: Answer
    as_of: date
    deadline_ms: int | None = DEFAULT_DEADLINE_MS
    size: int = 0  # Characters in all.

    @property
    def user_id(self) -> str:
        """As erasure looks for it."""
        given = self.answer.metadata.get("user_id")
        return "" if given is None else str(given)


class AnchorRequest(serializers.Serializer[Any]):
    query = Text(limits.QUERY)
    metadata = Metadata(**_OPTIONAL)
    as_of = serializers.DateField(**_OPTIONAL, help_text="The day whose knowledge applies; by default, today.")


class VerifyRequest(AnchorRequest):
    query = Text(limits.QUERY, allow_blank=True, **_OPTIONAL)
    response = Text(limits.RESPONSE, help_text="The answer to check.")
    ground_truth = Text(limits.GROUND_TRUTH, allow_blank=True, **_OPTIONAL, help_text="The answer that was expected.")
    history = History(**_OPTIONAL)
    deadline_ms = WholeNumber(min_value=1, max_value=limits.DEADLINE_MS.most, **_OPTIONAL)

    def get_fields(self) -> dict[str, Any]:
        """`context` is also the name of a serializer's own attribute."""
        return super().get_fields() | {"context": Context(**_OPTIONAL, help_text="What the bot retrieved.")}


_VERIFY = VerifyRequest()  # Validation keeps no state, and building the fields is most of its cost.


class OrderReader:
    """Reads requests for a caller who may use the domains of `scope`. Raises APIException, naming field and cause."""

    def __init__(self, scope: Scope = None) -> None:
        self._scope = scope
        self._domains = sorted(name for (name,) in fetch(f"SELECT name FROM {Domain._meta.db_table}"))

    def read(self, data: Any) -> Order:
        if not isinstance(data, dict):
            raise serializers.ValidationError("A request must be a JSON object.")
        given = {name: value for name, value in _VERIFY.run_validation(data).items() if value is not None}
        query, response, metadata = given.get("query", ""), given["response"], given.get("metadata", {})
        context, history = given.get("context", []), given.get("history", [])
        truth = given.get("ground_truth", "")
        size = len(query) + len(response) + len(truth) + _size_of_sources(context, history)
        turns = [Turn(**turn) for turn in history]
        answer = Answer(response, query, context, turns, metadata, self.domain_for(metadata), truth)
        return Order(
            answer, given.get("as_of") or timezone.localdate(), given.get("deadline_ms", DEFAULT_DEADLINE_MS), size
        )

    def read_all(self, batch: Sequence[Any]) -> list[Order]:
        limits.BATCH.check(len(batch))
        orders = []
        for index, data in enumerate(batch):
            try:
                orders.append(self.read(data))
            except APIException as error:
                error.detail = {index: error.detail}
                raise
        return orders

    def domain_for(self, metadata: dict[str, Any]) -> str:
        only = next(iter(self._scope)) if self._scope and len(self._scope) == 1 else GENERAL
        domain = metadata.get("domain") or only
        if domain not in self._domains:
            usable = ", ".join(name for name in self._domains if reaches(self._scope, name))
            message = f"Unknown domain {domain[:64]!r}. Use one of: {usable}."
            raise serializers.ValidationError({"metadata.domain": message}, "unknown_domain")
        if not reaches(self._scope, domain):
            raise PermissionDenied({"metadata.domain": f"This key may not use the domain {domain!r}."})
        return str(domain)


def _size_of_sources(context: list[Any], history: list[dict[str, str]]) -> int:
    _size_of("history", [turn["role"] for turn in history])
    size = _size_of("context", context) + _size_of("history", [turn["content"] for turn in history])
    limits.CONTEXT.check(size)
    return size


def _size_of(field: str, value: list[Any]) -> int:
    try:
        size = size_of(value, limits.CONTEXT.most)
    except serializers.ValidationError as error:
        raise serializers.ValidationError({field: error.detail}) from None
    if size > limits.CONTEXT.most:
        raise limits.TooLarge({field: limits.CONTEXT.message})
    return size


def known_part(request: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in request.items() if name in _VERIFY.fields}
