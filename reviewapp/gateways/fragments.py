"""Dify and LiteLLM send all of an answer so far, again and again. It is one submission, with a run for each."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from django.db.models import Value
from django.db.models.functions import Left, Length
from django.utils import timezone

from reviewapp.accounts.models import Key
from reviewapp.gateways.models import OpenAnswer
from reviewapp.gateways.outcomes import shown_as
from reviewapp.gateways.unfinished import check_so_far
from reviewapp.intake.orders import Order
from reviewapp.pipeline.accepting import accept
from reviewapp.pipeline.checking import Checked, check
from reviewapp.pipeline.growing import record_growth
from reviewapp.pipeline.writing import writing
from reviewapp.submissions.models import Submission, new_id
from reviewapp.submissions.results import result_of
from verification.actions import Action


@dataclass(frozen=True, slots=True)
class Fragment:
    source: str
    order: Order
    earlier: Submission | None  # As it stood after the fragment before.
    checked: Checked
    end_unjudged: bool


class _Overtaken(Exception):
    """The earlier fragment was decided, erased or continued otherwise while this one was being checked."""


def follow(
    orders: Mapping[str, Order],
    key: Key,
    deliver: Callable[[Sequence[Fragment]], list[Checked]],
    *,
    whole: bool = False,
) -> list[tuple[Fragment, Submission]]:
    """Check and store a fragment from each source. `deliver` turns their checks into what the gateway will do."""
    while orders:
        fragments = [_check(source, order, whole) for source, order in orders.items()]
        delivered = [replace(f, checked=checked) for f, checked in zip(fragments, deliver(fragments), strict=True)]
        with suppress(_Overtaken), writing():
            return [(fragment, _store(fragment, key)) for fragment in delivered]
    return []


def _check(source: str, order: Order, whole: bool) -> Fragment:
    earlier = _earlier(source, order)
    reference = str(earlier.pk if earlier else new_id())
    checked, end_unjudged = (check(order, reference), False) if whole else check_so_far(order, reference)
    if earlier and Action(earlier.action).withholds and earlier.text.response != order.answer.response:
        # The stream ended there for its user, whatever came after.
        checked = shown_as(checked, Action(earlier.action), result_of(earlier)["verified_response"])
    return Fragment(source, order, earlier, checked, end_unjudged)


def _earlier(source: str, order: Order) -> Submission | None:
    """The longest open answer that this text begins with."""
    text = order.answer.response
    openings = [text[: last + 1] for last in range(min(len(text), OpenAnswer.OPENING))]
    rows = OpenAnswer.objects.filter(source=source, opening__in=openings, at__gt=timezone.now() - OpenAnswer.QUIET)
    undecided = rows.filter(text__submission__decision="", text__submission__domain=order.answer.domain)
    length = Length("text__response")
    longest = undecided.filter(text__response=Left(Value(text), length)).order_by(length.desc()).values("pk")[:1]
    return Submission.objects.with_results().filter(pk__in=longest).first()


def _store(fragment: Fragment, key: Key) -> Submission:
    order, result = fragment.order, fragment.checked.result
    if fragment.earlier is None:
        submission = accept(order, key, fragment.checked)
    else:
        submission = Submission.objects.locked(fragment.earlier.pk)
        if submission.decision or not hasattr(submission, "text"):
            raise _Overtaken
        if not order.answer.response.startswith(submission.text.response):
            raise _Overtaken
        record_growth(submission, order, fragment.checked)
    if result.action is Action.BLOCK and not submission.text.shown:
        submission.show(Action.BLOCK, result.verified_response)  # No later check can say that its user read it.
    opening = order.answer.response[: OpenAnswer.OPENING]
    unjudged = fragment.end_unjudged and not result.action.withholds
    row = OpenAnswer(text_id=submission.pk, source=fragment.source, opening=opening, end_unjudged=unjudged)
    if fragment.earlier is None or fragment.earlier.text.response != order.answer.response:
        row.save(force_insert=fragment.earlier is None)  # Repeats must not keep a popular answer open for good.
    return submission
