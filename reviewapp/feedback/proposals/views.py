from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from anchors.changes import Change, Conflict
from reviewapp.accounts.roles import Role
from reviewapp.feedback.backtests.running import start_backtest
from reviewapp.feedback.backtests.views import backtest_context, show_started
from reviewapp.feedback.models import Proposal
from reviewapp.feedback.proposals import deciding
from reviewapp.feedback.proposals.forms import LessonForm
from reviewapp.feedback.proposals.rows import changes_for
from reviewapp.feedback.proposals.summaries import summary_of
from reviewapp.pages.access import PageRequest, go_to, page
from reviewapp.pages.filtering import DomainFilters, choice
from reviewapp.pages.paging import paged
from reviewapp.submissions.models import Submission

_STEPS = {
    "approve": (deciding.approve, _("Approved. It applies to the next answer.")),
    "reject": (deciding.reject, _("Rejected. It comes back if its votes double.")),
    "undo": (deciding.undo, _("Undone. The proposal is pending again.")),
}
_SHOWN_VOTES = 10


class Filters(DomainFilters):
    roles = (Role.CURATOR,)
    state = forms.ChoiceField(label=_("State"), choices=Proposal.State, required=False)
    domain = choice(_("Domain"))
    kind = choice(_("Kind"), Proposal.Kind.choices)


@page(Role.CURATOR)
@require_GET
def proposals(request: PageRequest) -> HttpResponse:
    filters = Filters(request.GET, request.user)
    lookups = {"state": Proposal.State.PENDING} | filters.given
    rows = Proposal.objects.visible_to(request.user, Role.CURATOR).filter(**lookups).most_wanted_first()
    rows = rows if filters.is_valid() else rows.none()
    shown = paged(request, rows if lookups["state"] == Proposal.State.PENDING else rows.order_by("-decided_at"))
    listed = [(proposal, summary_of(proposal.lesson)) for proposal in shown]
    return render(request, "feedback/proposals.html", {"filters": filters, "page": shown, "listed": listed, **lookups})


@page(Role.CURATOR)
def proposal(request: PageRequest, id: UUID) -> HttpResponse:
    found = _visible(request, id)
    form = LessonForm(found.lesson, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            deciding.amend(found, form.amended, request.user)
            messages.success(request, _("Saved. The proposal is still pending."))
            return go_to(request, "proposal", id)
        except Conflict as error:
            form.add_error(None, str(error))
    latest = found.backtests.select_related("job").order_by("-created_at").first()
    context = {"proposal": found, "summary": summary_of(found.lesson), "form": form, "changes": _changes(found)}
    return render(
        request, "feedback/proposal.html", context | _votes(request, found) | backtest_context(request, latest)
    )


@page(Role.CURATOR)
@require_POST
def step(request: PageRequest, id: UUID, name: str) -> HttpResponse:
    found = _visible(request, id)
    if name == "backtest":
        return show_started(request, start_backtest(request.user, found.domain, proposal=found))
    if name not in _STEPS:
        raise Http404
    take, outcome = _STEPS[name]
    try:
        take(found, request.user)
        messages.success(request, outcome)
    except Conflict as error:
        messages.error(request, str(error))
    return go_to(request, "proposals") if "from_list" in request.POST else go_to(request, "proposal", id)


def _visible(request: PageRequest, id: UUID) -> Proposal:
    return get_object_or_404(Proposal.objects.visible_to(request.user, Role.CURATOR), pk=id)


def _changes(pending: Proposal) -> list[Change]:
    try:
        return list(changes_for(pending.lesson, pending.domain).changes)
    except Conflict:
        return []


def _votes(request: PageRequest, found: Proposal) -> dict[str, Any]:
    readable = found.votes.filter(
        submission__in=Submission.objects.visible_to(request.user), submission__text__isnull=False
    )
    votes = readable.select_related("submission__text", "decision__words", "decision__actor").order_by("-created_at")
    return {"votes": votes.defer("submission__text__context")[:_SHOWN_VOTES], "vote_count": found.votes.count()}
