from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from reviewapp.accounts.roles import Role
from reviewapp.feedback.models import Backtest
from reviewapp.pages.access import PageRequest, page, require
from reviewapp.submissions.models import Submission

# Each group's label, its tone, and whether it is shown when empty.
_GROUPS = {
    "newly_caught": (_("Newly caught"), "good", True),
    "newly_flagged": (_("Newly flagged, though approved"), "bad", True),
    "no_longer_caught": (_("No longer caught"), "bad", False),
    "no_longer_flagged": (_("False alarms cleared"), "good", False),
    "caught_differently": (_("Still caught, with another action"), "", False),
    "unreviewed_stricter": (_("Not reviewed, now stricter"), "", False),
    "unreviewed_milder": (_("Not reviewed, now milder"), "", False),
}


@page(Role.CURATOR)
@require_GET
def backtest(request: PageRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(Backtest.objects.select_related("job"), pk=id)
    require(request.user, Role.CURATOR, domain=found.domain)
    template = "feedback/backtest.html" if request.htmx else "feedback/backtest_page.html"
    return render(request, template, backtest_context(request, found))


def show_started(request: PageRequest, started: Backtest) -> HttpResponse:
    if request.htmx:
        return render(request, "feedback/backtest.html", {"backtest": started})
    return redirect("backtest", started.pk)


def backtest_context(request: PageRequest, shown: Backtest | None) -> dict[str, Any]:
    if shown is None or not shown.result or "counts" not in shown.result:
        return {"backtest": shown}
    counts, examples = shown.result["counts"], shown.result["examples"]
    visible = Submission.objects.visible_to(request.user).filter(text__isnull=False)
    ids = [pk for group in examples.values() for pk in group]
    texts = {str(pk): text for pk, text in visible.filter(pk__in=ids).values_list("pk", "text__response")}
    groups = [
        {
            "name": name,
            "label": label,
            "tone": tone if counts.get(name) else "",
            "count": counts.get(name, 0),
            "examples": [(pk, texts[pk]) for pk in examples.get(name, ()) if pk in texts],
        }
        for name, (label, tone, always) in _GROUPS.items()
        if always or counts.get(name)
    ]
    return {"backtest": shown, "groups": groups}
