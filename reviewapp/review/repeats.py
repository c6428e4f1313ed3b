"""Repeats of one mistake are decided together. Each still gets its own decision and audit entry."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from uuid import UUID

from reviewapp.accounts.models import Actor
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.leasing import NotYours
from reviewapp.review.models import Decision, Review, ReviewQuerySet
from reviewapp.submissions.models import Submission


def repeats_of(review: Review, actor: Actor) -> ReviewQuerySet:
    """Those that this person may decide now."""
    repeats = Review.objects.available_to(actor).filter(mistake=review.mistake).exclude(pk=review.pk)
    return repeats.most_urgent_first().with_results()


def decide_repeats(read: Submission, chosen: Collection[UUID], actor: Actor, choice: Choice) -> int:
    """Carry the choice made for the item that was read over to the chosen repeats. Return how many it reached."""
    decided = 0
    for repeat in repeats_of(read.review, actor).filter(pk__in=chosen):
        text = _edit_for(repeat.submission, read, choice.text) if choice.kind == Decision.Kind.EDIT else ""
        if text is not None:
            copy = replace(choice, text=text, comment="", missed=(), run=repeat.submission.run_id, copied=True)
            with suppress(NotYours):
                decide(repeat.pk, actor, copy)
                decided += 1
    return decided


def is_identical(first: Submission, second: Submission) -> bool:
    return (first.text.query, first.text.response) == (second.text.query, second.text.response)


def _edit_for(repeat: Submission, read: Submission, edit: str) -> str | None:
    """Words written for one user never reach another who asked or was told something else."""
    if is_identical(repeat, read):
        return edit
    suggested, its_own = (answer.current_run.text.result["suggested_response"] for answer in (read, repeat))
    return its_own if edit == suggested and its_own and its_own.strip() else None
