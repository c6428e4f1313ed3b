"""Every answer, whether or not it was ever queued."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from reviewapp.console.searching import matching, named_by, search_field
from reviewapp.pages.access import PageRequest, go_to, page
from reviewapp.pages.filtering import DomainFilters, choice
from reviewapp.pages.paging import paged
from reviewapp.pages.vocabulary import choices_of
from reviewapp.submissions.models import Submission
from verification.findings import Verdict
from verification.policy import Action


class AnswerFilters(DomainFilters):
    q = search_field()
    domain = choice(_("Domain"))
    verdict = choice(_("Verdict"), choices_of(Verdict))
    action = choice(_("Action"), choices_of(Action))


@page()
def answers(request: PageRequest) -> HttpResponse:
    form = AnswerFilters(request.GET, request.user)
    found = Submission.objects.visible_to(request.user).filter(**form.exact("domain", "verdict", "action"))
    if words := form.given.get("q"):
        if named := named_by(words, request.user):
            return go_to(request, "item", named)
        found = found.filter(matching(words))
    newest = found.with_results().order_by("-created_at") if form.is_valid() else found.none()
    return render(request, "queue/answers.html", {"form": form, "page": paged(request, newest, size=30)})
