"""An item is leased by a conditional update, which only one of any number of racing reviewers wins."""

from collections.abc import Collection
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.accounts.models import Actor
from reviewapp.accounts.roles import Role
from reviewapp.review.models import LEASE, Review, ReviewQuerySet


class NotYours(Exception):
    """The item is closed, or is another's to decide. The message says which."""


def lease(review_id: UUID, actor: Actor) -> Review:
    """Take or renew the lease. Raise NotYours, or Review.DoesNotExist if the actor cannot see the item."""
    taken = _take(review_id, actor)
    review = Review.objects.visible_to(actor, Role.REVIEWER).get(pk=review_id)
    if not taken:
        raise NotYours(obstacle(review, actor))
    return review


def lease_next(actor: Actor, among: ReviewQuerySet | None = None, skipping: Collection[UUID] = ()) -> Review | None:
    """The most urgent item that nobody holds."""
    free = (Review.objects.all() if among is None else among).available_to(actor).unleased().exclude(pk__in=skipping)
    while candidates := list(free.most_urgent_first().values_list("pk", flat=True)[:8]):
        for review_id in candidates:
            if free.filter(pk=review_id).update(leased_to=actor.person, leased_until=timezone.now() + LEASE):
                return Review.objects.get(pk=review_id)
    return None


def release(actor: Actor, review_id: UUID | None = None) -> None:
    """Give up the lease on one item, or on all."""
    held = Review.objects.filter(leased_to=actor.person)
    (held.filter(pk=review_id) if review_id else held).update(leased_to=None, leased_until=None)


def _take(review_id: UUID, actor: Actor) -> bool:
    available = Review.objects.available_to(actor).filter(pk=review_id)
    return bool(available.update(leased_to=actor.person, leased_until=timezone.now() + LEASE))


def obstacle(review: Review, actor: Actor) -> str:
    """Why an item is not available to somebody."""
    if review.state != Review.State.OPEN:
        return _("This item is closed.")
    if review.escalated and not actor.has_role(Role.SENIOR, domain=review.domain):
        return _("This item has been escalated to a senior reviewer.")
    if review.first_reviewer == actor.person:
        return _("You have decided this item; it waits for a second reviewer.")
    return _("Another reviewer has this item.")
