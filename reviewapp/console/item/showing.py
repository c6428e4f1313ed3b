"""The page of one answer. Anybody with a role in its domain reads it; a reviewer also decides on it."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import urlencode

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.console.item.forms import AssignForm, DecisionForm, NoteForm
from reviewapp.console.item.timeline import timeline
from reviewapp.console.queue.onward import filters_of
from reviewapp.pages.access import PageRequest, page
from reviewapp.review.leasing import obstacle
from reviewapp.review.models import Review
from reviewapp.review.repeats import is_identical, repeats_of
from reviewapp.submissions.models import Submission
from reviewapp.submissions.results import result_of

_MOST_REPEATS = 50


def find_answer(user: User, id: UUID, *roles: Role) -> Submission:
    related = ("key", "text", "run__text", "review__leased_to", "review__assigned_to")
    answers = Submission.objects.visible_to(user, *roles).select_related(*related).defer("run__text__assessment")
    return get_object_or_404(answers, pk=id)


@page()
def item(request: PageRequest, id: UUID) -> HttpResponse:
    return show(request, find_answer(request.user, id))


def show(request: PageRequest, submission: Submission, **given: Any) -> HttpResponse:
    user, review = request.user, getattr(submission, "review", None)
    reviews, senior = (user.has_role(role, domain=submission.domain) for role in (Role.REVIEWER, Role.SENIOR))
    has_text, is_open = hasattr(submission, "text"), review is not None and review.state == Review.State.OPEN
    context = {
        "submission": submission,
        "domain": submission.domain,
        "text": submission.text if has_text else None,
        "review": review,
        "result": result_of(submission),
        "timeline": timeline(user, submission),
        "filters": urlencode(filters_of(request)),
        "reviews": reviews,
        "note_form": NoteForm() if has_text and reviews else None,
        "may_reopen": senior and has_text and submission.run_id and not is_open,
        "audits": user.has_role(Role.AUDITOR, domain=submission.domain),
    }
    if review and is_open and reviews:
        context |= _for_deciding(review, user, senior=senior)
    return render(request, "item/item.html", context | given)


def _for_deciding(review: Review, user: User, *, senior: bool) -> dict[str, Any]:
    if not Review.objects.available_to(user).filter(pk=review.pk).exists():
        return {"obstacle": obstacle(review, user), "assign_form": AssignForm(review) if senior else None}
    repeats = [repeat.submission for repeat in repeats_of(review, user)[:_MOST_REPEATS]]
    return {
        "form": DecisionForm(review, user),
        "assign_form": AssignForm(review),
        "repeats": [(repeat, is_identical(repeat, review.submission)) for repeat in repeats],
    }
