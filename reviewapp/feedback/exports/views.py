from django import forms
from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.feedback.exports.decisions import case_lines, settled, topic_table, topics
from reviewapp.feedback.filters import DomainFilters
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.downloads import csv_lines, download
from reviewapp.pages.forms import DateInput
from reviewapp.review.models import Decision

ROLES = (Role.CURATOR, Role.AUDITOR)


class Filters(DomainFilters):
    roles = ROLES
    since = forms.DateField(label=_("Decided since"), required=False, widget=DateInput())


def _chosen(request: PageRequest, filters: Filters) -> QuerySet[Decision]:
    lookups = filters.lookups()
    return settled(frozenset() if filters.errors else request.user.scope(*ROLES), **lookups)


@page(*ROLES)
@require_GET
def exports(request: PageRequest) -> HttpResponseBase:
    filters = Filters(request)
    decisions = _chosen(request, filters)
    return render(
        request, "feedback/exports.html", {"filters": filters, "count": decisions.count(), "topics": topics(decisions)}
    )


@page(*ROLES)
@require_GET
def cases(request: PageRequest) -> HttpResponseBase:
    filters = Filters(request)
    decisions = _chosen(request, filters)
    record(request.user, "decisions.exported", domain=filters.lookups().get("domain", ""), details=filters.lookups())
    return download(case_lines(decisions), "cases.jsonl", "application/jsonl")


@page(*ROLES)
@require_GET
def topic_report(request: PageRequest) -> HttpResponseBase:
    rows = list(topic_table(topics(_chosen(request, Filters(request)))))
    return download(csv_lines(rows), "topics.csv", "text/csv; charset=utf-8")
