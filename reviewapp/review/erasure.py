from collections.abc import Sequence
from uuid import UUID

from reviewapp.review.models import Review
from reviewapp.submissions.erasing import on_erase


@on_erase
def close_erased(submission_ids: Sequence[UUID]) -> None:
    Review.objects.filter(pk__in=submission_ids).update(mistake="", words="")
    erased = Review.objects.open().filter(pk__in=submission_ids)
    erased.update(state=Review.State.CLOSED, waiting=False, leased_to=None, leased_until=None)
