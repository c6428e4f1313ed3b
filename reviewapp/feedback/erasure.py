from collections.abc import Sequence
from uuid import UUID

from reviewapp.feedback.proposals.gathering import withdraw
from reviewapp.submissions.erasing import on_erase


@on_erase
def forget(submissions: Sequence[UUID]) -> None:
    withdraw(submissions)
