"""Fields that take JSON's types as they are: 5 is not a text, and "5" is not a number."""

import json
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from reviewapp.intake import limits
from reviewapp.intake.documents import check_text, size_of
from reviewapp.intake.limits import Limit


class Text(serializers.CharField):
    """Kept exactly as sent, since offsets count into it."""

    def __init__(self, limit: Limit, **options: Any) -> None:
        super().__init__(trim_whitespace=False, max_length=limit.most, **options)
        self.limit = limit

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise serializers.ValidationError("Must be a string.")
        if len(data) > self.limit.most:
            raise serializers.ValidationError(self.limit.message, "too_large")
        if not (self.allow_blank or data.strip()):
            self.fail("blank")
        check_text(data)
        return data

    def run_validators(self, value: Any) -> None:
        """`to_internal_value` has done their work, many times faster."""


class WholeNumber(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


@extend_schema_field({"type": "array", "items": {}})
class Context(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> list[Any]:
        if not isinstance(data, list):
            raise serializers.ValidationError("Must be a list of passages or JSON values.")
        return data


@extend_schema_field(
    {
        "type": "array",
        "items": {
            "type": "object",
            "properties": {"role": {"type": "string"}, "content": {"type": ["string", "null"]}},
            "required": ["role", "content"],
        },
    }
)
class History(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> list[dict[str, str]]:
        if not isinstance(data, list):
            raise serializers.ValidationError("Must be a list of turns.")
        limits.CONTEXT.check(len(data))
        return [self._turn(index, turn) for index, turn in enumerate(data)]

    def _turn(self, index: Any, turn: Any) -> dict[str, str]:
        match turn:
            case {"role": str(role), "content": str() | None as content} if len(role) <= 64:
                return {"role": role, "content": content or ""}
        raise serializers.ValidationError({index: "Must be an object with the strings `role` and `content`."})


@extend_schema_field(
    {
        "type": "object",
        "properties": {"domain": {"type": ["string", "null"]}, "user_id": {}, "conversation_id": {}},
        "additionalProperties": True,
    }
)
class Metadata(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Must be an object.")
        most = limits.METADATA.most
        if (
            size_of(data, most) > most
            or len(json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()) > most
        ):
            raise serializers.ValidationError(limits.METADATA.message, "too_large")
        if not isinstance(data.get("domain"), str | None):
            raise serializers.ValidationError({"domain": "Must be a string."})
        if not isinstance(user_id := data.get("user_id"), str | int | None):
            raise serializers.ValidationError({"user_id": "Must be a string or a whole number."})
        if len(str(user_id)) > limits.USER_ID.most:
            raise serializers.ValidationError({"user_id": limits.USER_ID.message}, "too_large")
        return data
