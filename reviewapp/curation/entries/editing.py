from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from anchors.changes import ChangeSet, Conflict
from anchors.models import Entry
from anchors.tables.export import CONTENT_TYPES, export
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.curation.entries.applying import apply_and_tell
from reviewapp.curation.entries.forms import entry_form
from reviewapp.curation.entries.tables import TABLES, EntryFilters
from reviewapp.curation.entries.versions import versions_of
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.downloads import download
from reviewapp.pages.paging import paged

_MOST_VERSIONS = 100


@page(Role.CURATOR)
def entries(request: PageRequest, kind: str) -> HttpResponse:
    form = EntryFilters(request.GET, request.user)
    context = {"table": TABLES[kind], "form": form, "page": paged(request, form.rows_of(TABLES[kind]))}
    return render(request, f"curation/{kind}.html", context | {"formats": CONTENT_TYPES})


@page(Role.CURATOR)
def export_entries(request: PageRequest, kind: str, form: str) -> HttpResponseBase:
    rows = EntryFilters(request.GET, request.user).rows_of(TABLES[kind])
    return download([export(TABLES[kind].model, rows.iterator(), form)], f"{kind}.{form}", CONTENT_TYPES[form])


@page(Role.CURATOR)
def edit(request: PageRequest, kind: str, pk: str | None = None) -> HttpResponse:
    table = TABLES[kind]
    entry = get_object_or_404(table.rows(request.user), pk=pk) if pk else None
    title = str(entry) if entry else table.add_label
    form = entry_form(table, request.user, request.POST or None, entry, request.GET.dict())
    if form.is_valid() and apply_and_tell(request, lambda: _saving(form.instance), form.cleaned_data["reason"]):
        return redirect("curation:edit", kind, table.model.objects.get(key=form.instance.compute_key()).pk)
    history = within_scope(table.model.history.filter(id=pk or 0), request.user, Role.CURATOR)
    context = {"table": table, "title": title, "pk": pk, "form": form, "versions": versions_of(history, _MOST_VERSIONS)}
    return render(request, "curation/entry.html", context)


@page(Role.CURATOR)
@require_POST
def remove(request: PageRequest, kind: str, pk: str) -> HttpResponse:
    entry = get_object_or_404(TABLES[kind].rows(request.user), pk=pk)
    if apply_and_tell(request, lambda: ChangeSet.diff(remove=[entry]), _("Removed")):
        messages.info(request, _("You can undo this under History."))
    return redirect("curation:entries", kind)


@page(Role.CURATOR)
@require_POST
def restore(request: PageRequest, kind: str, pk: str, version: str) -> HttpResponse:
    history = within_scope(TABLES[kind].model.history.filter(id=pk), request.user, Role.CURATOR)
    row = get_object_or_404(history, history_id=version)
    apply_and_tell(request, lambda: ChangeSet.restore(row), _("Restored an earlier version"))
    return redirect("curation:edit", kind, pk)


def _saving(entry: Entry) -> ChangeSet:
    """An import replaces the row with the same key. A form that says "add" must not."""
    if entry.pk is None and type(entry).objects.filter(key=entry.compute_key()).exists():
        raise Conflict(_("Another row with the same key exists. Edit that one instead."))
    return ChangeSet.diff(save=[entry])
