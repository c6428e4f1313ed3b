from dataclasses import replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from reviewapp.accounts.roles import Role
from reviewapp.console.item.forms import DecisionForm
from reviewapp.console.item.showing import find_answer, show
from reviewapp.console.queue.onward import go_to_next
from reviewapp.intake import limits
from reviewapp.intake.orders import Order
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.diffs import diff_html
from reviewapp.pages.forms import with_plain_line_ends
from reviewapp.pages.vocabulary import label_of
from reviewapp.pipeline.checking import check
from reviewapp.review.deciding import decide
from reviewapp.review.leasing import NotYours
from reviewapp.review.models import Decision
from reviewapp.review.repeats import decide_repeats
from reviewapp.submissions.models import Submission

_RECHECK_MS = 10_000


@page(Role.REVIEWER)
@require_POST
def decide_item(request: PageRequest, id: UUID) -> HttpResponse:
    submission = _under_review(request, id)
    form = DecisionForm(submission.review, request.user, request.POST)
    if not form.is_valid():
        return _again(request, submission, form)
    choice = form.choice()
    if doubts := _doubts_about(choice.text, submission, form.cleaned_data["confirmed"]):
        return _again(request, submission, form, **doubts)
    try:
        decision = decide(id, request.user, choice)
    except NotYours as refusal:
        form.add_error(None, str(refusal))
        return _again(request, submission, form)
    chosen = form.cleaned_data["repeats"]
    reached = decide_repeats(submission, chosen, request.user, choice) if chosen else 0
    _report(request, decision, reached, len(chosen))
    return trigger_client_event(go_to_next(request), "decided")


@page(Role.REVIEWER)
@require_POST
def preview_edit(request: PageRequest, id: UUID) -> HttpResponse:
    edit = request.POST.get("text", "")[: limits.RESPONSE.most]
    return HttpResponse(diff_html(*map(with_plain_line_ends, (_under_review(request, id).text.response, edit))))


def _under_review(request: PageRequest, id: UUID) -> Submission:
    submission = find_answer(request.user, id, Role.REVIEWER)
    if not (hasattr(submission, "review") and hasattr(submission, "text")):
        raise Http404
    return submission


def _doubts_about(edit: str, submission: Submission, confirmed: str) -> dict[str, Any]:
    """An edit is checked like any answer. If it fails, it goes out only when that very text is sent again."""
    digest = submission.text.digest(edit)
    if not edit or confirmed == digest:
        return {}
    answer = replace(submission.text.as_answer(), response=edit)
    result = check(Order(answer, submission.as_of, _RECHECK_MS), str(submission.pk)).result
    if not (result.assessment.findings or result.assessment.incomplete):
        return {}
    return {"recheck": result.to_json(), "confirmed": digest}


def _again(request: PageRequest, submission: Submission, form: DecisionForm, **context: Any) -> HttpResponse:
    if request.htmx:
        return render(request, "item/feedback.html", {"form": form, **context})
    return show(request, submission, form=form, **context)


def _report(request: PageRequest, decision: Decision, repeats: int, chosen: int) -> None:
    outcome = {"outcome": label_of(decision.kind), "code": decision.review.code}
    sentences = [_("%(outcome)s: %(code)s.") % outcome]
    if not decision.final and decision.kind != Decision.Kind.ESCALATE:
        sentences = [_("Your decision on %(code)s is recorded, and another reviewer will look at it.") % outcome]
    if repeats:
        sentences.append(ngettext("So is %(n)d repeat.", "So are %(n)d repeats.", repeats) % {"n": repeats})
    if left := chosen - repeats:
        stay = ngettext(
            "%(n)d repeat was left: it is worded differently, or somebody else has it.",
            "%(n)d repeats were left: they are worded differently, or somebody else has them.",
            left,
        )
        sentences.append(stay % {"n": left})
    messages.add_message(request, messages.WARNING if left else messages.SUCCESS, " ".join(sentences))
