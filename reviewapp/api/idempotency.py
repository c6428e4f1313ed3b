"""With an `Idempotency-Key`, a request that is sent again gets what the first one made."""

import json
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

from django.db import IntegrityError
from django.utils.crypto import salted_hmac
from drf_spectacular.utils import OpenApiParameter

from reviewapp.api.base import KeyView
from reviewapp.api.errors import Conflict
from reviewapp.intake.orders import known_part
from reviewapp.pipeline.accepting import Stored
from reviewapp.submissions.models import IdempotencyRecord, Submission

HEADER = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="For seven days, the same key and body return the first result, and another body is a 409.",
)


def once(view: KeyView, accept: Callable[[Stored | None], Sequence[Submission]]) -> Sequence[Submission]:
    token = view.request.META.get("HTTP_IDEMPOTENCY_KEY")
    if not token:
        return accept(None)
    use = {"key": view.key, "token_digest": sha256(token.encode()).hexdigest()}
    digest = _digest(view.request.path, view.body, token + view.request.META["HTTP_AUTHORIZATION"].split()[-1])

    def remember(submissions: Sequence[Submission]) -> None:
        ids = [str(submission.pk) for submission in submissions]
        IdempotencyRecord.objects.create(**use, request_digest=digest, submission_ids=ids)

    first = IdempotencyRecord.objects.filter(**use).first()
    if first is None:
        try:
            return accept(remember)
        except IntegrityError:  # The same request, sent at the same time, was stored first.
            if (first := IdempotencyRecord.objects.filter(**use).first()) is None:
                raise
    return _replay(first, digest)


def _replay(first: IdempotencyRecord, digest: str) -> list[Submission]:
    if first.request_digest != digest:
        raise Conflict({"Idempotency-Key": "This key was used with a different request."})
    found = {str(s.pk): s for s in Submission.objects.with_results().filter(pk__in=first.submission_ids)}
    return [found[pk] for pk in first.submission_ids]


def _digest(path: str, body: Any, secret: str) -> str:
    """Keyed by what is not stored, so that it outlasts a change of the install's secret and gives no text away."""
    known = [known_part(request) for request in body] if isinstance(body, list) else known_part(body)
    return salted_hmac("idempotency", json.dumps([path, known], sort_keys=True), secret, algorithm="sha256").hexdigest()
