from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from reviewapp.accounts.roles import Role
from reviewapp.curation.library.missing import missing_sources
from reviewapp.dashboards import knowledge as health
from reviewapp.dashboards.behind import answers_behind
from reviewapp.dashboards.cards import bars, card
from reviewapp.dashboards.checks import TIMED, check_rows
from reviewapp.dashboards.heat import heat_map
from reviewapp.dashboards.indicators import BY_NAME, INDICATORS
from reviewapp.dashboards.labels import WAIT_LABELS, describe
from reviewapp.dashboards.models import Alert, Reckoning
from reviewapp.dashboards.periods import DAYS, Period
from reviewapp.dashboards.reviewers import backlog, each_ones_work, teams_work
from reviewapp.dashboards.unknown_names import SURVEYED, commonest_names
from reviewapp.pages.access import PageRequest, page, require
from reviewapp.pages.forms import domain_choices
from reviewapp.pages.paging import Page, paged
from reviewapp.submissions.models import Submission

ROLES = (Role.SENIOR, Role.CURATOR, Role.AUDITOR)
_ROWS = 20
_SHOWN_ALERTS, _SHOWN_SOURCES = 10, 15


class BehindForm(forms.Form):
    figure = forms.RegexField(r"^[a-z_]+(:[^\x00-\x1f]+)?\Z", max_length=250)
    start = forms.DateTimeField()
    end = forms.DateTimeField()
    page = forms.IntegerField(required=False, min_value=1, max_value=999_999)

    def clean(self) -> None:
        moments: list[datetime] = [self.cleaned_data[name] for name in ("start", "end") if name in self.cleaned_data]
        if any(not 2000 <= moment.year < 3000 for moment in moments):
            raise forms.ValidationError("start and end must lie in this millennium")


def _context(request: PageRequest) -> dict[str, Any]:
    offered = [name for name, _label in domain_choices(request.user, *ROLES)]
    if chosen := request.GET.get("domain", ""):
        require(request.user, *ROLES, domain=chosen)
    days = next((days for days in DAYS if request.GET.get("days") == str(days)), 7)
    period = Period(days, [name for name in offered if chosen in ("", name)])
    return {"period": period, "offered": offered, "domain": chosen, "spans": DAYS, "counted": Reckoning.objects.first()}


@page(*ROLES)
@require_GET
def overview(request: PageRequest) -> HttpResponse:
    context = _context(request)
    period = context["period"]
    alerts = Alert.objects.filter(domain__in=period.domains)
    firing = alerts.filter(recovered_at=None).order_by("indicator", "domain")
    ended = alerts.filter(recovered_at__gte=period.start).order_by("-fired_at")[:_SHOWN_ALERTS]
    context |= {
        "cards": [card(indicator, period) for indicator in INDICATORS],
        "heat": heat_map(period),
        "firing": [(alert, BY_NAME[alert.indicator]) for alert in firing],
        "ended": [(alert, BY_NAME[alert.indicator]) for alert in ended],
    }
    return render(request, "dashboards/overview.html", context)


@page(*ROLES)
@require_GET
def checks(request: PageRequest) -> HttpResponse:
    context = _context(request)
    rows = check_rows(context["period"])
    return render(
        request, "dashboards/checks.html", context | {"rows": rows, "most": rows[0].hits or 1, "timed": TIMED}
    )


@page(*ROLES)
@require_GET
def knowledge(request: PageRequest) -> HttpResponse:
    context = _context(request)
    period = context["period"]
    context |= {
        "coverage": health.coverage(period.totals),
        "covered": [(name, health.coverage(own), own["verdict:unverified"]) for name, own in period.by_domain.items()],
        "proposals": sum(health.pending_proposals(period.domains).values()),
        "expiring_count": sum(health.expiring_counts(period.domains).values()),
        "expiring": health.expiring_first(period.domains),
        "names": commonest_names(period.domains),
        "surveyed": SURVEYED,
        "sources": [one for one in missing_sources(request.user) if one.domain in period.domains][:_SHOWN_SOURCES],
        "curates": request.user.has_role(Role.CURATOR),
    }
    return render(request, "dashboards/knowledge.html", context)


@page(*ROLES)
@require_GET
def reviewers(request: PageRequest) -> HttpResponse:
    context = _context(request)
    period = context["period"]
    queued = backlog(period.domains)
    context |= {
        "backlog": queued,
        "open": sum(row["open"] for row in queued),
        "team": teams_work(period.totals),
        "people": each_ones_work(period.totals),
        "waits": bars({f"wait:{place}": label for place, label in enumerate(WAIT_LABELS)}, period.totals),
        "reviews": request.user.has_role(Role.REVIEWER),
    }
    return render(request, "dashboards/reviewers.html", context)


@page(*ROLES)
@require_GET
def behind(request: PageRequest) -> HttpResponse:
    context, form = _context(request), BehindForm(request.GET)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    figure, start, end, number = (form.cleaned_data[name] for name in form.fields)
    first = ((number or 1) - 1) * _ROWS
    ids = answers_behind(figure, context["period"].domains, start, end, slice(first, first + _ROWS + 1))
    found = Submission.objects.with_results().in_bulk(ids[:_ROWS])
    shown = Page([found[pk] for pk in ids[:_ROWS]], number or 1, has_next=len(ids) > _ROWS)
    context |= {"page": shown, "title": describe(figure), "start": start, "end": end}
    return render(request, "dashboards/behind.html", context)


@page(*ROLES)
@require_GET
def named(request: PageRequest) -> HttpResponse:
    context, name = _context(request), request.GET.get("name", "").replace("\0", "")
    naming = Submission.objects.filter(domain__in=context["period"].domains, text__unknown_names__name=name)
    shown = paged(request, naming.with_results().order_by("-created_at"), _ROWS)
    title = _("Answers that name “%(name)s”") % {"name": name}
    return render(request, "dashboards/behind.html", context | {"page": shown, "title": title})
