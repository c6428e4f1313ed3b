"""From one item to the next, within the filters that the reviewer set out with."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from reviewapp.console.queue.filters import QueueFilters
from reviewapp.pages.access import PageRequest, go_to
from reviewapp.review.leasing import lease_next, release
from reviewapp.review.models import Review

_SKIPPED, _MOST_SKIPPED = "skipped", 200


def filters_of(request: PageRequest) -> dict[str, str]:
    return {name: value for name in QueueFilters.base_fields if (value := request.GET.get(name))}


def with_filters(request: PageRequest, route: str, *args: object) -> str:
    return reverse(route, args=args, query=filters_of(request))


def skip(request: PageRequest, review_id: UUID) -> None:
    request.session[_SKIPPED] = [*request.session.get(_SKIPPED, []), str(review_id)][-_MOST_SKIPPED:]


def go_to_next(request: PageRequest) -> HttpResponse:
    release(request.user)
    among = QueueFilters(request.GET, request.user).reviews() if filters_of(request) else Review.objects.all()
    if review := lease_next(request.user, among, request.session.get(_SKIPPED, [])):
        return go_to(request, with_filters(request, "item", review.pk))
    skipped = request.session.pop(_SKIPPED, None)
    messages.info(request, _("Only items that you skipped are left.") if skipped else _("Nothing is left for you."))
    return go_to(request, with_filters(request, "queue"))
