"""Failures outside any view: JSON for programs, words for people."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

from reviewapp.logs import request_id


def problem(detail: str, errors: Sequence[dict[str, str]] = ()) -> dict[str, Any]:
    """The body of every error."""
    return {"detail": detail, "errors": list(errors)}


def unavailable(request: HttpRequest, detail: str) -> HttpResponse:
    response = _respond(request, 503, detail)
    response["Retry-After"] = "2"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return _respond(request, 400, "Unknown host name. Set ANCHORWATCH_PUBLIC_URL or ANCHORWATCH_ALLOWED_HOSTS.")
    return _respond(request, 400, "The request is malformed or too large.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _from_program(request):
        return _respond(request, 404, "No such route or id. Routes end with no slash; /api/v1/schema lists them.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    return _respond(request, 500, f"An internal error. The log has it under request id {request_id.get()}.")


def _from_program(request: HttpRequest) -> bool:
    return request.path.startswith("/api/") or request.path == "/healthz"


def _respond(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if _from_program(request):
        return JsonResponse(problem(detail), status=status)
    return HttpResponse(detail, status=status, content_type="text/plain; charset=utf-8")
