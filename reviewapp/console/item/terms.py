from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.roles import Role
from reviewapp.console.item.showing import find_answer
from reviewapp.console.queue.onward import with_filters
from reviewapp.feedback.proposals.gathering import propose_term
from reviewapp.pages.access import PageRequest, page


class TermForm(forms.Form):
    term = forms.CharField(max_length=100)


@page(Role.REVIEWER)
@require_POST
def add_term(request: PageRequest, id: UUID) -> HttpResponse:
    """Selected words become a proposed term, and the reviewer stays on the item."""
    submission, form = find_answer(request.user, id, Role.REVIEWER), TermForm(request.POST)
    if form.is_valid() and hasattr(submission, "text"):
        propose_term(submission, form.cleaned_data["term"], request.user)
        messages.success(request, _("The term is proposed. It takes effect once a curator approves it."))
    else:
        messages.error(request, _("Select a name of at most 100 characters."))
    return redirect(with_filters(request, "item", id))
