"""An Assessment as JSON, so that it can be stored and any policy replayed over it."""

from typing import Any

from verification.assessment import Assessment
from verification.knowledge.plain import from_plain, to_plain


def assessment_to_json(assessment: Assessment) -> dict[str, Any]:
    return dict(to_plain(assessment))


def assessment_from_json(data: dict[str, Any]) -> Assessment:
    return from_plain(Assessment, data)
