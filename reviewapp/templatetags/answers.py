import json
from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html

from reviewapp.console.item.forms import DecisionForm
from reviewapp.console.marking import excerpt, marked
from reviewapp.console.sources import source_url
from reviewapp.curation.library.passages import picture_url
from verification.policy.wording import reference_code

register = template.Library()
register.simple_tag(marked)
register.simple_tag(excerpt)
register.simple_tag(source_url)
register.simple_tag(picture_url)


@register.filter
def chains_about(result: dict[str, Any], finding: dict[str, Any]) -> list[dict[str, Any]]:
    """The steps of the answer's reasoning that the finding touches."""
    chains = (chain for step in result["audit_log"] for chain in step.get("chains", ()))
    return [c for c in chains if any(start < finding["end"] and finding["start"] < end for start, end in c["spans"])]


@register.filter
def stance_on(form: DecisionForm, position: int) -> str:
    return form.stance_on(position)


@register.filter
def countdown(until: datetime) -> str:
    seconds = max(0, round((until - timezone.now()).total_seconds()))
    return format_html('<span data-seconds-left="{}">{}:{}</span>', seconds, seconds // 60, f"{seconds % 60:02}")


@register.filter
def readable(value: Any) -> str:
    """Text as it is, and anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


@register.filter
def words_in(span: Any, text: str) -> str:
    return text[span.start : span.end]


@register.filter
def code(submission_id: object) -> str:
    return reference_code(str(submission_id))


@register.filter
def entries(mapping: dict[str, Any] | None) -> list[tuple[str, Any]]:
    """A template's `mapping.items` would read a key of that name, which users can send."""
    return list((mapping or {}).items())


@register.filter
def parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [f"{name}: {part}" for name, part in value.items()]
    return value if isinstance(value, list) else [value]


@register.filter
def compact(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
