from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from anchors.changes import ChangeSet
from anchors.documents.repeals import repeal_changes, repeals_of
from anchors.models import Document, Section, Work
from reviewapp.accounts.roles import Role
from reviewapp.curation.entries.applying import apply_and_tell
from reviewapp.curation.entries.forms import entry_form
from reviewapp.curation.entries.tables import EntryFilters, Table
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.paging import paged

WORKS = Table(
    "works",
    Work,
    _("Library"),
    _("The documents that citations are traced to."),
    _("Upload"),
    ("title", "aliases", "version", "adopted", "replaced_by", "whole", "confirmed"),
    ("title", "aliases"),
)


class WorkFilters(EntryFilters):
    unconfirmed = forms.BooleanField(label=_("Dates not checked"), required=False)

    def works(self) -> QuerySet[Work]:
        rows = self.rows_of(WORKS)
        return rows.filter(confirmed=False) if self.given.get("unconfirmed") else rows


@page(Role.CURATOR)
def works(request: PageRequest) -> HttpResponse:
    form = WorkFilters(request.GET, request.user)
    return render(request, "library/works.html", {"table": WORKS, "form": form, "page": paged(request, form.works())})


@page(Role.CURATOR)
def work(request: PageRequest, pk: int) -> HttpResponse:
    stored, edited = (get_object_or_404(WORKS.rows(request.user), pk=pk) for _copy in range(2))
    form = entry_form(WORKS, request.user, request.POST or None, edited, {})
    if form.is_valid() and apply_and_tell(request, lambda: ChangeSet.diff([edited]), form.cleaned_data["reason"]):
        return redirect("library:work", pk)
    context = {
        "work": stored,
        "form": form,
        "documents": Document.objects.filter(pk__in=stored.documents).order_by("first", "pk"),
        "repeals": repeals_of(stored),
        "page": paged(request, _sections(stored, request.GET.get("q", "").replace("\0", "").strip())),
    }
    return render(request, "library/work.html", context)


def _sections(work: Work, words: str) -> QuerySet[Section]:
    matching = Q(key=words) | Q(label__icontains=words) | Q(heading__icontains=words) | Q(text__icontains=words)
    return Section.objects.filter(matching, document__in=work.documents).order_by(
        "document__first", "document", "position"
    )


@page(Role.CURATOR)
@require_POST
def remove(request: PageRequest, pk: int) -> HttpResponse:
    stored = get_object_or_404(WORKS.rows(request.user), pk=pk)
    if apply_and_tell(request, lambda: ChangeSet.diff(remove=[stored]), gettext("Removed")):
        messages.info(request, gettext("You can undo this under History."))
    return redirect("library:works")


@page(Role.CURATOR)
@require_POST
def repeal(request: PageRequest, pk: int) -> HttpResponse:
    stored = get_object_or_404(WORKS.rows(request.user), pk=pk)
    reason = gettext("Repealed by %(title)s") % {"title": stored}
    apply_and_tell(request, lambda: repeal_changes(stored, request.POST.getlist("title")), reason)
    return redirect("library:work", pk)
