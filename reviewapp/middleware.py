import logging
import re
import secrets
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from reviewapp.logs import request_id
from reviewapp.problems import storage_failure

logger = logging.getLogger(__name__)

_IDENTIFIER = re.compile(r"[\w-]{8,64}", re.ASCII)
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


class ServiceMiddleware:
    """What holds for every route: a request id, the content security policy, and a 503 when storage fails."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        request_id.set(identifier := given if _IDENTIFIER.fullmatch(given) else secrets.token_hex(8))
        start = time.perf_counter()
        response = self.get_response(request)
        route = f"/{request.resolver_match.route}" if request.resolver_match else "-"  # No query, which may hold text.
        facts = {"route": route, "status": response.status_code, "ms": round(1000 * (time.perf_counter() - start), 1)}
        logger.info("%s %s", request.method, route, extra={"facts": facts})
        response["X-Request-ID"] = identifier
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return storage_failure(request, error)
