import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from anchors.tables.export import CONTENT_TYPES
from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.audit.models import Entry
from reviewapp.console.audit.withholding import entries_for
from reviewapp.console.searching import named_by
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.downloads import csv_lines, download
from reviewapp.pages.filtering import DomainFilters, choice
from reviewapp.pages.forms import DateInput
from reviewapp.pages.paging import paged

_SUBJECTS = [
    ("submission", _("Answers")),
    ("review", _("Review")),
    ("knowledge", _("Knowledge")),
    ("proposal", _("Proposals")),
    ("policy", _("Policy")),
    ("user", _("Users")),
    ("key", _("API keys")),
]
_COLUMNS = ("sequence", "at", "actor", "action", "target", "domain", "body", "digest", "link")


class AuditFilters(DomainFilters):
    roles = (Role.AUDITOR,)
    q = forms.CharField(
        label=_("Search"),
        required=False,
        widget=forms.SearchInput({"placeholder": _("Person, event, id or reference code"), "data-key": "/"}),
    )
    about = choice(_("About"), _SUBJECTS)
    domain = choice(_("Domain"))
    since = forms.DateField(label=_("From"), required=False, widget=DateInput())
    until = forms.DateField(label=_("To"), required=False, widget=DateInput())

    def entries(self) -> QuerySet[Entry]:
        """Entries of no domain, such as those about users and keys, are for auditors of every domain."""
        entries, given = entries_for(self.user), self.given
        lookups = {
            "about": "action__startswith",
            "domain": "domain",
            "since": "at__date__gte",
            "until": "at__date__lte",
        }
        entries = entries.filter(**{lookup: given[name] for name, lookup in lookups.items() if name in given})
        if named := named_by(given.get("q", ""), self.user):
            return entries.filter(target=f"submission:{named}")
        for word in given.get("q", "").split():
            entries = entries.filter(
                Q(actor__icontains=word) | Q(action__icontains=word) | Q(target=word) | Q(shown_body__icontains=word)
            )
        return entries if self.is_valid() else entries.none()


@page(Role.AUDITOR)
def audit(request: PageRequest) -> HttpResponse:
    form = AuditFilters(request.GET, request.user)
    context = {"form": form, "page": paged(request, form.entries().order_by("-pk"))}
    return render(request, "audit/audit.html", context | {"sees_all": request.user.scope(Role.AUDITOR) is None})


@page(Role.AUDITOR)
def export(request: PageRequest, form: str) -> HttpResponseBase:
    filters = AuditFilters(request.GET, request.user)
    # What was searched for may be anybody's words, so the entry names only the filters.
    record(request.user, "audit.exported", details={"format": form, "filters": sorted(filters.given)})
    read = ("shown_body" if column == "body" else column for column in _COLUMNS)
    rows = map(_cells, filters.entries().order_by("sequence", "pk").values_list(*read).iterator(2000))
    lines = csv_lines(chain([_COLUMNS], rows)) if form == "csv" else _json_lines(rows)
    return download(lines, f"audit.{form}", CONTENT_TYPES[form])


def _cells(row: tuple[Any, ...]) -> list[Any]:
    """The time is spelled as the digest spells it, so that the chain can be recomputed from an export."""
    return [cell.isoformat(timespec="microseconds") if isinstance(cell, datetime) else cell for cell in row]


def _json_lines(rows: Iterable[list[Any]]) -> Iterator[str]:
    return (json.dumps(dict(zip(_COLUMNS, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
