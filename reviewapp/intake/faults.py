"""An error as a flat list of fields and causes."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rest_framework.exceptions import APIException

_MOST = 20


def faults_in(error: APIException) -> list[dict[str, str]]:
    return list(islice(_faults(error.detail, ""), _MOST))


def describe(error: APIException) -> str:
    return " ".join(f"{f['field']}: {f['message']}" if f["field"] else f["message"] for f in faults_in(error))


def _faults(detail: Any, field: str) -> Iterator[dict[str, str]]:
    if isinstance(detail, str):
        yield {"field": field, "code": getattr(detail, "code", None) or "invalid", "message": str(detail)}
    elif isinstance(detail, dict):
        for name, inner in detail.items():
            step = f"[{name}]" if isinstance(name, int) else f".{name}" if field and name else name
            yield from _faults(inner, field + step)
    else:
        for inner in detail:
            yield from _faults(inner, field)
