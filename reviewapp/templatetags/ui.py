from datetime import datetime, timedelta
from typing import Any

from django import template
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.pages.diffs import diff_html
from reviewapp.pages.navigation import current_link, sections_for
from reviewapp.pages.vocabulary import label_of, tone_of

register = template.Library()
register.filter("label", label_of)
register.filter("tone", tone_of)


@register.filter
def badge(word: str | None) -> str:
    return format_html('<span class="badge {}">{}</span>', tone_of(word), label_of(word)) if word else ""


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None else f"{share:.{places}%}"


@register.filter
def moment(at: datetime | None) -> str:
    return _time(at, _stamp(at)) if at else ""


@register.filter
def ago(at: datetime | None) -> str:
    if at is None:
        return ""
    # Months are shown as a date: Django's Chinese for "2 months ago" reads as "before February".
    if (age := timezone.now() - at) >= timedelta(weeks=4):
        return _time(at, timezone.localdate(at).isoformat())
    recent = age < timedelta(minutes=1)
    return _time(at, _("just now") if recent else _("%(span)s ago") % {"span": timesince(at, depth=1)})


@register.simple_tag
def diff(before: object, after: object) -> str:
    return diff_html("" if before is None else str(before), "" if after is None else str(after))


@register.inclusion_tag("components/navigation.html")
def navigation(request: HttpRequest, user: User) -> dict[str, Any]:
    return {"sections": sections_for(user), "current": current_link(request.path)}


def _stamp(at: datetime) -> str:
    return f"{timezone.localtime(at):%Y-%m-%d %H:%M}"


def _time(at: datetime, words: str) -> str:
    exact = f"{timezone.localtime(at):%Y-%m-%d %H:%M:%S %Z}"
    return format_html('<time datetime="{}" title="{}">{}</time>', at.isoformat(timespec="seconds"), exact, words)
