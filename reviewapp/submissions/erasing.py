"""Erasure deletes texts and their salts. Submissions, runs and the audit chain hold neither, and stay."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from reviewapp.accounts.models import Actor
from reviewapp.audit.chain import draft
from reviewapp.audit.models import Entry
from reviewapp.submissions.models import Submission, SubmissionText
from verification.actions import Action
from verification.findings import Verdict

Eraser = Callable[[Sequence[UUID]], None]

_BATCH = 200
_erasers: list[Eraser] = []


def on_erase(eraser: Eraser) -> Eraser:
    """For text that a CASCADE from SubmissionText does not reach. Use it in an app's module named `erasure`.

    The eraser gets submissions' ids, in the transaction that is about to delete their texts.
    """
    _erasers.append(eraser)
    return eraser


def erase_user(user_id: str, *, by: Actor | None = None) -> int:
    """Erase every answer given to this `metadata.user_id`, within the actor's domains. Return how many."""
    submissions = Submission.objects.visible_to(by) if by else Submission.objects.all()
    return _erase(submissions.filter(text__user_id=user_id), by, "request") if user_id else 0


def erase_older_than(days: int) -> int:
    moment = timezone.now() - timedelta(min(days, 100 * 365))
    return _erase(Submission.objects.filter(created_at__lt=moment, text__isnull=False), None, "retention")


def _erase(submissions: QuerySet[Submission], actor: Actor | None, cause: str) -> int:
    autodiscover_modules("erasure")
    erased = 0
    while batch := list(submissions.only("domain")[:_BATCH]):
        _erase_batch(batch, actor, cause)
        erased += len(batch)
    if erased and connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:  # Old pages, with the text in them, linger in the write-ahead log.
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return erased


@transaction.atomic
def _erase_batch(batch: Sequence[Submission], actor: Actor | None, cause: str) -> None:
    ids = [submission.pk for submission in batch]
    list(Submission.objects.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk").values_list("pk"))
    for eraser in _erasers:
        eraser(ids)
    SubmissionText.objects.filter(pk__in=ids).only("pk").delete()
    # Nothing is left to check or to release.
    Submission.objects.filter(pk__in=ids, action__in=["", Action.HOLD]).update(action=Action.BLOCK)
    Submission.objects.filter(pk__in=ids, verdict="").update(verdict=Verdict.UNVERIFIED)
    Submission.objects.filter(pk__in=ids).update(state=Submission.State.DONE)
    Entry.objects.bulk_create(
        draft(actor, "submission.erased", submission, domain=submission.domain, details={"cause": cause})
        for submission in batch
    )
