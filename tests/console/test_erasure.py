"""A user's words pass through every page that a reviewer writes on, and are then looked for in every table."""

from django.db import connection

from reviewapp.audit.verifying import first_break
from reviewapp.feedback.models import Proposal
from reviewapp.review.models import Decision
from reviewapp.submissions.models import Submission

PLANTED = "Zqxplanted"


def tables_that_hold(words):
    def rows(table):
        cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
        return str(cursor.fetchall()).lower()

    with connection.cursor() as cursor:
        return {table for table in connection.introspection.table_names() if words.lower() in rows(table)}


def test_what_reviewers_made_of_a_users_words_is_erased_with_them(signed_in, wrong, run_jobs):
    admin, said = signed_in("admin"), f"The maximum daily dose of Orvanex is 90 mg. {PLANTED} costs $9."
    asked = {"query": f"I am {PLANTED}.", "context": [f"{PLANTED} is sold here."], "metadata": {"user_id": PLANTED}}
    item, repeat = (wrong(said, **asked)["id"] for _ in range(2))
    admin.post(f"/queue/{item}/comment", {"note": PLANTED})
    admin.post(f"/queue/{item}/term", {"term": PLANTED})
    submission, edit = Submission.objects.get(pk=item), said.replace("90", "40").replace("$9", "$5")
    decision = {"decision": "edit", "text": edit, "comment": PLANTED, "missed_words": PLANTED, "repeats": [repeat]}
    standing = {"run": submission.run_id, "confirmed": submission.text.digest(edit), "impact": 1}
    admin.post(f"/queue/{item}/decide", decision | standing | {"label_domain": "medical"})
    admin.post(f"/queue/{item}/reopen", {"note": PLANTED})
    admin.get(f"/audit/export.csv?q={PLANTED}").getvalue()
    run_jobs()
    assert Decision.objects.count() == 2
    assert {Proposal._meta.db_table, "review_note", "review_decisiontext"} <= tables_that_hold(PLANTED)

    admin.post("/erasure", {"user_id": PLANTED, "confirmed": PLANTED})
    run_jobs()
    assert tables_that_hold(PLANTED) == set()
    assert (first_break(), Decision.objects.count()) == (None, 2)
