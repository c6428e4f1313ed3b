"""What a curator does about a source that the library lacks."""

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from anchors.changes import ChangeSet, Conflict, mark_library
from anchors.models import Domain, Term, Work
from anchors.models.entry import LIST_SEPARATOR, split_list
from anchors.snapshot import snapshot
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.curation.applying import auditor
from reviewapp.curation.entries.applying import apply_and_tell
from reviewapp.curation.library.missing import missing_sources
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.paging import paged
from verification.references.sources import INVENTED


class SettleForm(forms.Form):
    name = forms.CharField(max_length=300)
    work = forms.CharField(required=False)
    invented = forms.BooleanField(required=False)

    def changes(self, domain: str) -> ChangeSet:
        name, title = self.cleaned_data["name"], self.cleaned_data["work"]
        if self.cleaned_data["invented"]:
            return ChangeSet.diff([Term(domain_id=domain, term=name, type=INVENTED, tier=Term.Tier.PRIVATE)])
        if not (versions := snapshot(domain).knowledge.catalogue.versions(title)):
            raise Conflict(_("No one work in the library is called “%(title)s”.") % {"title": title})
        work = Work.objects.get(pk=versions[-1].reference.partition(":")[2])
        work.aliases = LIST_SEPARATOR.join(dict.fromkeys((*split_list(work.aliases), name)))
        return ChangeSet.diff([work])


def _domains(request: PageRequest) -> QuerySet[Domain]:
    return within_scope(Domain.objects.all(), request.user, Role.CURATOR, path="name")


@page(Role.CURATOR)
def missing(request: PageRequest) -> HttpResponse:
    context = {"page": paged(request, missing_sources(request.user)), "domains": _domains(request)}
    return render(request, "library/missing.html", context)


@page(Role.CURATOR)
@require_POST
def settle(request: PageRequest) -> HttpResponse:
    domain, form = get_object_or_404(_domains(request), pk=request.POST.get("domain")), SettleForm(request.POST)
    if form.is_valid():
        apply_and_tell(request, lambda: form.changes(domain.pk), _("Settled a missing source"))
    else:
        messages.error(request, form.errors.as_text())
    return redirect("library:missing")


@page(Role.CURATOR)
@require_POST
def complete(request: PageRequest) -> HttpResponse:
    domain = get_object_or_404(_domains(request), pk=request.POST.get("domain"))
    is_complete = "complete" in request.POST
    reason = _("Marked the library as complete") if is_complete else _("Marked the library as not complete")
    mark_library(domain, request.user, reason, auditor(request.user, "knowledge.changed"), complete=is_complete)
    messages.success(request, _("Saved. It applies from the next answer on."))
    return redirect("library:missing")
