from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.leasing import lease_next
from reviewapp.review.models import Decision


@pytest.mark.django_db(transaction=True)
def test_racing_reviewers_never_hold_or_decide_the_same_item(held, make_user):
    items = sorted(held()["id"] for _ in range(80))

    def work(reviewer):
        leased = []
        while review := lease_next(reviewer):
            leased.append(str(review.pk))
            decide(review.pk, reviewer, Choice(Decision.Kind.APPROVE))
        connection.close()
        return leased

    with ThreadPoolExecutor(8) as pool:
        shares = list(pool.map(work, [make_user("reviewer") for _ in range(8)]))
    assert sorted(item for share in shares for item in share) == items
    assert Decision.objects.count() == len(items)
