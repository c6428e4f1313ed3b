from django import forms
from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.feedback.exports.decisions import case_lines, settled, topic_table, topics
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.downloads import csv_lines, download
from reviewapp.pages.filtering import DomainFilters, choice
from reviewapp.pages.forms import DateInput
from reviewapp.review.models import Decision

ROLES = (Role.CURATOR, Role.AUDITOR)


class Filters(DomainFilters):
    roles = ROLES
    domain = choice(_("Domain"))
    since = forms.DateField(label=_("Decided since"), required=False, widget=DateInput())

    def decisions(self) -> QuerySet[Decision]:
        return settled(self.user.scope(*ROLES) if self.is_valid() else frozenset(), **self.given)


@page(*ROLES)
@require_GET
def exports(request: PageRequest) -> HttpResponseBase:
    filters = Filters(request.GET, request.user)
    decisions = filters.decisions()
    return render(
        request, "feedback/exports.html", {"filters": filters, "count": decisions.count(), "topics": topics(decisions)}
    )


@page(*ROLES)
@require_GET
def cases(request: PageRequest) -> HttpResponseBase:
    filters = Filters(request.GET, request.user)
    decisions = filters.decisions()
    record(request.user, "decisions.exported", domain=filters.given.get("domain", ""), details=filters.given)
    return download(case_lines(decisions), "cases.jsonl", "application/jsonl")


@page(*ROLES)
@require_GET
def topic_report(request: PageRequest) -> HttpResponseBase:
    rows = list(topic_table(topics(Filters(request.GET, request.user).decisions())))
    return download(csv_lines(rows), "topics.csv", "text/csv; charset=utf-8")
