import json
from functools import cached_property
from hashlib import sha256
from typing import Any

import msgspec
from rest_framework.exceptions import ValidationError
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from reviewapp.api.base import KeyView
from reviewapp.gateways.models import KeySettings
from reviewapp.intake.orders import Order, OrderReader


class GatewayView(KeyView):
    schema = None  # The protocol is another product's, and so is its description.

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The protocol settles the reply's type, whatever `Accept` says."""
        return JSONRenderer(), JSONRenderer.media_type

    @cached_property
    def key_settings(self) -> KeySettings:
        return KeySettings.of(self.key)

    def body_as[T](self, shape: type[T]) -> T:
        try:
            return msgspec.convert(self.body, shape)
        except msgspec.ValidationError as error:
            raise ValidationError(str(error)) from None
        except UnicodeEncodeError:
            raise ValidationError("A name or an option holds a lone surrogate.") from None

    def order_for(self, request: dict[str, Any]) -> Order:
        """From the fields of /verify, less the answer, which `answered` puts in. Raises APIException."""
        stand_in = {"response": "-", "deadline_ms": self.key_settings.deadline_ms}
        return OrderReader(self.key.submit_scope).read(request | stand_in)

    def source(self, *origin: object) -> str:
        """What is remembered between calls is kept under this, so no key can reach another's."""
        return sha256(json.dumps([self.key.pk, type(self).__name__, *origin]).encode()).hexdigest()
