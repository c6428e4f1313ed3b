from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.db import connection, transaction

from reviewapp.audit.models import Entry
from reviewapp.intake.orders import OrderReader
from reviewapp.pipeline.checking import check
from reviewapp.pipeline.recording import draft_submission, record_first_run
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.leasing import NotYours, lease_next
from reviewapp.review.models import Decision, Review

pytestmark = pytest.mark.django_db(transaction=True)
APPROVE = Choice(Decision.Kind.APPROVE)


@transaction.atomic
def fill_queue(count):
    order = OrderReader().read({"response": "You could file a lawsuit.", "metadata": {"domain": "ecommerce"}})
    checked = check(order, "reference")
    for _ in range(count):
        record_first_run(draft_submission(order, None), checked)
    return sorted(Review.objects.open().values_list("pk", flat=True))


@pytest.fixture
def race(make_user):
    """Eight reviewers, each on a connection of their own, start together. Gives what each of them won."""
    start = Barrier(8)

    def run(work):
        def racer(reviewer):
            start.wait()
            try:
                return list(work(reviewer))
            finally:
                connection.close()

        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(racer, [make_user("reviewer") for _ in range(8)]))

    return run


def test_eight_reviewers_racing_over_500_items_never_hold_or_decide_the_same_one(race):
    items = fill_queue(500)

    def work(reviewer):
        while review := lease_next(reviewer):
            yield review.pk
            decide(review.pk, reviewer, APPROVE)

    shares = race(work)
    assert sum(map(bool, shares)) > 1
    assert sorted(item for share in shares for item in share) == items
    assert sorted(Decision.objects.values_list("review", flat=True)) == items
    assert Entry.objects.filter(action="review.decided").count() == len(items) == 500


def test_of_eight_who_decide_one_item_at_once_exactly_one_succeeds(race):
    items = fill_queue(30)

    def work(reviewer):
        for item in items:
            with suppress(NotYours):
                yield decide(item, reviewer, APPROVE).review_id

    assert sorted(item for share in race(work) for item in share) == items
    assert Decision.objects.count() == 30
