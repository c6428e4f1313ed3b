from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.roles import Role
from reviewapp.console.item.forms import AssignForm, NoteForm
from reviewapp.console.item.showing import find_answer
from reviewapp.console.queue.onward import go_to_next, skip, with_filters
from reviewapp.pages.access import PageRequest, page
from reviewapp.review.assigning import assign
from reviewapp.review.leasing import NotYours, lease, release
from reviewapp.review.models import Note, Review
from reviewapp.review.reopening import add_note, reopen


@page(Role.REVIEWER)
@require_POST
def keep_lease(request: PageRequest, id: UUID) -> HttpResponse:
    """The open page takes the lease, renews it while its reader is active, and gives it up on leaving."""
    if "leaving" in request.POST:
        release(request.user, id)
        return HttpResponse(status=204)
    try:
        lease(id, request.user)
    except Review.DoesNotExist:
        raise Http404 from None
    except NotYours as refusal:
        return render(request, "item/obstacle.html", {"obstacle": refusal})
    return HttpResponse()


@page(Role.REVIEWER)
@require_POST
def skip_item(request: PageRequest, id: UUID) -> HttpResponse:
    skip(request, id)
    return go_to_next(request)


@page(Role.REVIEWER)
@require_POST
def assign_item(request: PageRequest, id: UUID) -> HttpResponse:
    form = AssignForm(get_object_or_404(Review.objects.visible_to(request.user, Role.REVIEWER), pk=id), request.POST)
    with _refusals_shown(request):
        assignee = _read(form, "assignee")
        assign(id, request.user, assignee)
        messages.success(request, _("Assigned to %(name)s.") % {"name": assignee} if assignee else _("Unassigned."))
    return redirect(with_filters(request, "item", id))


@page(Role.REVIEWER)
@require_POST
def comment(request: PageRequest, id: UUID) -> HttpResponse:
    submission = find_answer(request.user, id, Role.REVIEWER)
    with _refusals_shown(request), transaction.atomic():
        note = _read(NoteForm(request.POST), "note")
        add_note(submission, request.user, Note.Kind.COMMENT, note, action="review.commented")
    return redirect(with_filters(request, "item", id))


@page(Role.SENIOR)
@require_POST
def reopen_item(request: PageRequest, id: UUID) -> HttpResponse:
    if find_answer(request.user, id, Role.SENIOR).run_id is None:
        raise Http404
    with _refusals_shown(request):
        reopen(id, request.user, _read(NoteForm(request.POST), "note"))
    return redirect(with_filters(request, "item", id))


def _read(form: forms.Form, name: str) -> Any:
    if not form.is_valid():
        raise forms.ValidationError(f"{form[name].label}: {form[name].errors[0]}")
    return form.cleaned_data[name]


@contextmanager
def _refusals_shown(request: PageRequest) -> Iterator[None]:
    try:
        yield
    except NotYours as refusal:
        messages.error(request, str(refusal))
    except forms.ValidationError as error:
        messages.error(request, error.message)
