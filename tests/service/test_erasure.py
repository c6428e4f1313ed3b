from datetime import timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from reviewapp.audit.verifying import first_break
from reviewapp.submissions.erasing import erase_user
from reviewapp.submissions.jobs import apply_retention
from reviewapp.submissions.models import Submission, SubmissionText

PLANTED = "zqxplanted"


def tables_that_hold(text):
    return [model.__name__ for model in apps.get_models() if text in str(list(model._base_manager.values_list()))]


@pytest.mark.django_db(transaction=True)
def test_erasing_a_user_leaves_their_words_nowhere_and_the_chain_whole(
    api, held, verify, make_api, make_user, run_jobs
):
    words = {"query": PLANTED, "context": [f"{PLANTED} costs $5."], "history": [{"role": "user", "content": PLANTED}]}
    metadata = {"user_id": f"{PLANTED}-1", "conversation_id": PLANTED}
    decided, waiting = (held(f"{PLANTED} costs $9, so file a lawsuit.", metadata=metadata, **words) for _ in range(2))
    edit = {"decision": "edit", "text": f"{PLANTED} costs $5.", "comment": PLANTED}
    make_api(make_user("reviewer")).post(f"/api/v1/reviews/{decided['id']}/decision", edit)
    api.post(f"/api/v1/submissions/{waiting['id']}/report", {"comment": PLANTED})
    run_jobs()
    headers = {"Idempotency-Key": PLANTED}
    queued = api.post("/api/v1/submissions", {"response": PLANTED, "metadata": metadata}, headers=headers).json()
    kept = verify("Hello!", metadata={"user_id": "another"})
    assert tables_that_hold(PLANTED)

    call_command("erase", "--user-id", f"{PLANTED}-1")
    run_jobs()

    assert tables_that_hold(PLANTED) == []
    if connection.vendor == "sqlite":
        assert not any(PLANTED.encode() in file.read_bytes() for file in settings.DATA_DIR.glob("*.sqlite3*"))
    assert first_break() is None
    results = [api.get(f"/api/v1/submissions/{item['id']}").json() for item in (decided, waiting, queued, kept)]
    assert [(r["state"], r["action"]) for r in results[:3]] == [
        ("done", "correct"),
        ("done", "block"),
        ("done", "block"),
    ]
    assert results[3] == kept
    assert api.post(f"/api/v1/submissions/{waiting['id']}/report").status_code == 409


def test_an_admin_erases_only_in_their_domains_and_a_blank_id_erases_nobody(verify, make_user):
    verify("Hello!")
    for domain in "legal", "medical":
        verify("Hello!", domain=domain, metadata={"user_id": 42})
    assert erase_user("") == 0
    assert erase_user("42", by=make_user("admin", domains=["legal"])) == 1
    assert SubmissionText.objects.count() == 2


@pytest.mark.parametrize(("days", "left"), [(0, 2), (30, 1)])
def test_retention_erases_old_texts_only_when_it_is_set(verify, run_jobs, settings, days, left):
    settings.RETENTION_DAYS = days
    Submission.objects.filter(pk=verify("Hello!")["id"]).update(created_at=timezone.now() - timedelta(days=31))
    verify("Hello!")
    apply_retention()
    run_jobs()
    assert SubmissionText.objects.count() == left
