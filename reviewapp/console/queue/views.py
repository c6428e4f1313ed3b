from django.db.models import Count, Max
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from reviewapp.accounts.roles import Role
from reviewapp.console.queue.filters import QueueFilters
from reviewapp.console.queue.listing import counts_for, first_of_each_mistake, rows_for
from reviewapp.console.queue.onward import filters_of, go_to_next
from reviewapp.console.searching import named_by
from reviewapp.pages.access import PageRequest, go_to, page
from reviewapp.pages.paging import paged
from reviewapp.review.models import Review
from reviewapp.submissions.models import Submission


@page(Role.REVIEWER)
def queue(request: PageRequest) -> HttpResponse:
    form = QueueFilters(request.GET, request.user)
    if named := named_by(form.given.get("q", ""), request.user):
        return go_to(request, "item", named)
    reviews = form.reviews()
    grouped = form.lists_open_items and "q" not in form.given
    listed = first_of_each_mistake(reviews) if grouped else reviews
    listed = listed.most_urgent_first() if form.lists_open_items else listed.order_by("-opened_at")
    ids = paged(request, listed.values_list("pk", flat=True), size=30)
    context = {
        "form": form,
        "page": ids,
        "rows": rows_for(ids.rows, reviews if grouped else None),
        "grouped": grouped,
        "filters": urlencode(filters_of(request)),
        "any_answers": ids.rows or Submission.objects.visible_to(request.user, Role.REVIEWER).exists(),
    }
    return render(request, "queue/queue.html", context | counts_for(request.user))


@page(Role.REVIEWER)
def pulse(request: PageRequest) -> HttpResponse:
    """Every page of a reviewer asks for this, to hear of new holds."""
    held = Review.objects.available_to(request.user).filter(urgency=0)
    return render(request, "queue/pulse.html", held.aggregate(held=Count("*"), newest=Max("opened_at")))


@page(Role.REVIEWER)
@require_POST
def take_next(request: PageRequest) -> HttpResponse:
    return go_to_next(request)
