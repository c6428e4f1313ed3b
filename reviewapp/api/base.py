from functools import cached_property
from typing import Any, ClassVar, cast

from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from reviewapp.accounts.models import Key
from reviewapp.accounts.roles import Role
from reviewapp.intake import limits
from reviewapp.intake.documents import parse_json


class KeyView(APIView):
    """A route for the holder of an API key."""

    roles: ClassVar[tuple[Role, ...]] = ()  # The key's user needs one of these. With none, any key will do.
    parser_classes = (JSONParser,)

    @property
    def key(self) -> Key:
        return cast(Key, self.request.auth)

    @cached_property
    def body(self) -> Any:
        """The JSON that was sent, whatever its declared type, whole or in chunks. No body is an empty object."""
        return parse_json(self.raw) if self.raw.strip() else {}

    @cached_property
    def raw(self) -> bytes:
        environ = self.request.META
        declared = environ.get("CONTENT_LENGTH", "")
        limits.BODY.check(int(declared) if declared.isdecimal() else 0)
        stream = environ["wsgi.input"] if environ.get("wsgi.input_terminated") else self.request._request
        try:
            raw = stream.read(limits.BODY.most + 1)
        except OSError:
            raise ParseError("The body was cut off.") from None
        limits.BODY.check(len(raw))
        return bytes(raw)

    def read(self, serializer: type[BaseSerializer[Any]]) -> Any:
        """The body, validated."""
        reader = serializer(data=self.body)
        reader.is_valid(raise_exception=True)
        return reader.validated_data
