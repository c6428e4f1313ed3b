from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.console.queue.filters import open_states
from reviewapp.review.models import Review, ReviewQuerySet


@dataclass(frozen=True, slots=True)
class Row:
    review: Review
    times: int  # How many items of the list it stands for.


def first_of_each_mistake(reviews: ReviewQuerySet) -> ReviewQuerySet:
    """As an anti-join, which stops once a page is full. Grouping would read every open item."""
    urgency, due_at = OuterRef("urgency"), OuterRef("due_at")
    sooner = Q(urgency__lt=urgency) | Q(due_at__lt=due_at) | Q(due_at=due_at, pk__lt=OuterRef("pk"))
    return reviews.filter(~Exists(reviews.filter(sooner, mistake=OuterRef("mistake"), urgency__lte=urgency)))


def rows_for(ids: Sequence[UUID], grouped_from: ReviewQuerySet | None) -> list[Row]:
    found = Review.objects.with_results().select_related("assigned_to").in_bulk(ids)
    times: dict[str, int] = {}
    if grouped_from is not None:
        repeats = grouped_from.filter(mistake__in=[review.mistake for review in found.values()])
        times = dict(repeats.values_list("mistake").annotate(times=Count("*")))
    return [Row(found[pk], times.get(found[pk].mistake, 1)) for pk in ids]


def counts_for(user: User) -> dict[str, int]:
    parts = open_states() | {"mine": Q(assigned_to=user)}
    counts = {f"{name}_count": Count("state", filter=part) for name, part in parts.items()}
    return Review.objects.visible_to(user, Role.REVIEWER).open().aggregate(open_count=Count("*"), **counts)
