from collections.abc import Mapping

from django import template
from django.utils.html import format_html

from verification.learning.estimates import Estimate
from verification.policy import Risk

register = template.Library()


@register.simple_tag
def estimate(value: Estimate | None, is_time: bool = False, *, signed: bool = False) -> str:
    """A rate or a time in milliseconds, with its 95% interval."""
    if not value:
        return "–"
    scale, unit = (1, " ms") if is_time else (100, "%")
    middle, low, high = (f"{bound * scale:{'+' if signed else ''}.1f}" for bound in value)
    return format_html('<span class="estimate">{}{} <small>{} … {}</small></span>', middle, unit, low, high)


@register.filter
def by_risk(shares: Mapping[Risk, float]) -> list[tuple[Risk, float]]:
    """From low to high, since PostgreSQL reorders a stored policy's keys."""
    return [(risk, shares[risk]) for risk in Risk]
