import logging
import secrets
from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from reviewapp.logs import request_id
from reviewapp.problems import unavailable

logger = logging.getLogger(__name__)

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


class ServiceMiddleware:
    """What holds for every route: a request id, the content security policy, and a 503 when storage fails."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        request_id.set(identifier := secrets.token_hex(8))
        response = self.get_response(request)
        response["X-Request-ID"] = identifier
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        logger.error("The database cannot be used: %s", str(error).partition("\n")[0])
        return unavailable(request, "The database cannot be reached or written to. Try again shortly.")
