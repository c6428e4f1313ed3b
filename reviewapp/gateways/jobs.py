from django.db import transaction
from django.utils import timezone

from reviewapp.gateways.models import OpenAnswer, Prompt
from reviewapp.jobs.registry import every
from reviewapp.pipeline.jobs import check_submission

_BATCH = 5000


@every(seconds=5)
def close_quiet_answers() -> None:
    """What looked like an unfinished sentence was the answer's end, so now it is judged."""
    quiet = OpenAnswer.objects.filter(at__lt=timezone.now() - OpenAnswer.QUIET)
    if not quiet.exists():
        return
    with transaction.atomic():
        ended = dict(quiet.select_for_update(skip_locked=True).values_list("pk", "end_unjudged")[:_BATCH])
        check_submission.enqueue_many({"submission": str(pk)} for pk, unjudged in ended.items() if unjudged)
        OpenAnswer.objects.filter(pk__in=ended).delete()


@every(seconds=60)
def forget_prompts() -> None:
    Prompt.objects.filter(at__lt=timezone.now() - Prompt.KEPT).delete()
