from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

_ERRORS = {
    "400": "The input is wrong, or past a limit.",
    "401": "The key is missing, unknown or revoked.",
    "403": "The key may not do this.",
    "404": "Nothing that the key can see has this id.",
    "409": "Another request came first.",
    "413": "The input is past a limit.",
    "429": "The key is past its rate. Try again after `Retry-After` seconds.",
    "503": "The service is overloaded, or its database is down. Try again after `Retry-After` seconds.",
}


class Fault(serializers.Serializer[Any]):
    field = serializers.CharField(allow_blank=True, help_text="Such as `history[2].role`; empty for the whole request.")
    code = serializers.CharField()
    message = serializers.CharField()


class Problem(serializers.Serializer[Any]):
    detail = serializers.CharField()
    errors = Fault(many=True)  # type: ignore[assignment]


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "reviewapp.api.access.KeyAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    """Adds the errors, which have one form on every route."""

    def get_operation(self, path: str, *args: Any, **options: Any) -> Any:
        operation = super().get_operation(path, *args, **options)
        if operation:
            content = {"application/json": {"schema": self.resolve_serializer(Problem, "response").ref}}
            unreachable = ({"409", "413"} if self.method == "GET" else set()) | (set() if "{" in path else {"404"})
            for status in sorted(_ERRORS.keys() - unreachable):
                operation["responses"].setdefault(status, {"description": _ERRORS[status], "content": content})
        return operation
