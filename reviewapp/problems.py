"""Failures outside any view: JSON for programs, words for people."""

import errno
import logging
import sys
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, InternalError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

from reviewapp.logs import request_id

logger = logging.getLogger(__name__)

RETRY_SECONDS = 2
_READ_ONLY = "25006"  # PostgreSQL's code for a write to a standby, or to a database that its host has locked when full.


def problem(detail: str, errors: Sequence[dict[str, str]] = ()) -> dict[str, Any]:
    """The body of every error."""
    return {"detail": detail, "errors": list(errors)}


def storage_failure(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """A 503, if that is what the error was."""
    read_only = isinstance(error, InternalError) and getattr(error.__cause__, "sqlstate", "") == _READ_ONLY
    if read_only or isinstance(error, OperationalError | InterfaceError):
        cause = "The database cannot be reached, or cannot be written to."
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        cause = "The disk is full."
    else:
        return None
    logger.error("%s %s", cause, str(error).partition("\n")[0])
    response = _respond(request, 503, f"{cause} Try again shortly.")
    response["Retry-After"] = str(RETRY_SECONDS)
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
    """Storage that fails under a middleware, not a view, ends up here."""
    detail = f"An internal error. The log has it under request id {request_id.get()}."
    return storage_failure(request, sys.exception()) or _respond(request, 500, detail)


def _from_program(request: HttpRequest) -> bool:
    return request.path.startswith(("/api/", "/v1/", "/gateways/", "/healthz"))


def _respond(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if _from_program(request):
        return JsonResponse(problem(detail), status=status)
    return HttpResponse(detail, status=status, content_type="text/plain; charset=utf-8")
