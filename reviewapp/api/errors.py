from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404
from rest_framework.exceptions import APIException, NotFound
from rest_framework.response import Response
from rest_framework.views import exception_handler

from reviewapp.intake.faults import describe, faults_in
from reviewapp.problems import problem
from reviewapp.review.leasing import NotYours


class Conflict(APIException):
    status_code = 409
    default_code = "conflict"


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Http404 | ObjectDoesNotExist):
        error = NotFound("Nothing that this key can see has this id.")
    elif isinstance(error, NotYours):
        error = Conflict(str(error))
    response = exception_handler(error, context)
    if response is not None and isinstance(error, APIException):
        response.data = problem(describe(error), faults_in(error))
    return response
