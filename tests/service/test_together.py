import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection

from reviewapp.jobs.models import Job
from reviewapp.pipeline import together
from reviewapp.pipeline.writing import writing
from tests.installs import eventually

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL groups commits itself"),
]


def write_at_once(*errors):
    """Each adds a job and then raises its error, if any. Gives what each caller saw, and the threads that wrote."""
    writers = set()

    def call(number, error):
        def work():
            writers.add(threading.get_ident())
            Job.objects.create(kind=str(number), queue="live")
            if error:
                raise error

        try:
            together.write(work)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(errors)) as pool, writing():
        calls = [pool.submit(call, *numbered) for numbered in enumerate(errors)]
        eventually(lambda: len(together._waiting) == len(errors))
    return [call.exception() for call in calls], writers


def test_waiting_writes_share_a_transaction_and_one_that_fails_is_undone_alone():
    errors = [None, ValueError(), None]
    seen, writers = write_at_once(*errors)
    assert (seen, len(writers)) == (errors, 1)
    assert set(Job.objects.values_list("kind", flat=True)) == {"0", "2"}


def test_when_the_database_fails_no_caller_is_told_that_its_write_was_kept():
    full = OperationalError("database or disk is full")
    assert write_at_once(None, full, None)[0] == [full] * 3
    assert not Job.objects.exists()
    assert write_at_once(None)[0] == [None]
