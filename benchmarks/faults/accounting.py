"""What the callers were told, held against the database and the webhook receiver."""

from collections import Counter
from contextlib import suppress
from uuid import UUID

from benchmarks.faults.traffic import PATIENCE
from tests.installs import eventually

_UNFINISHED = """
    SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running') AND queue = 'live'
    UNION SELECT 1 FROM review_review WHERE state = 'open'
    UNION SELECT 1 FROM webhooks_delivery WHERE state = 'pending'
"""
_HALF_WRITTEN = """
    SELECT id FROM submissions_submission WHERE id NOT IN (SELECT submission_id FROM submissions_submissiontext)
    UNION SELECT submission_id FROM submissions_run WHERE id NOT IN (SELECT run_id FROM submissions_runtext)
"""


def account(setup, traffic):
    """Each promise, and whether it was kept."""
    with suppress(AssertionError):  # What is still unfinished then breaks one of the promises below.
        eventually(lambda: not setup.column(_UNFINISHED), PATIENCE)

    def ids(query):
        return Counter(str(UUID(str(value))) for value in setup.column(query))

    def once_each(found):
        return Counter(set(found))

    accepted = once_each([*traffic.accepted, traffic.poisoned])
    held = once_each(pk for pk, action in traffic.accepted.items() if action == "hold")
    whole = "FROM submissions_run WHERE incomplete = '[]'"
    right = {
        action: ids(f"SELECT submission_id {whole} AND action = '{action}'")
        for action in set(traffic.accepted.values())
    }
    decisions = ids("SELECT review_id FROM review_decision")
    [retried] = setup.column("SELECT count(*) FROM jobs_job WHERE kind = 'check' AND attempts > 1")
    [runs] = setup.column("SELECT count(*) FROM submissions_run")
    [entries] = setup.column("SELECT count(*) FROM audit_entry WHERE action = 'submission.checked'")
    return traffic.expectations | {
        "no reply was a 500": set(traffic.replies) <= {200, 202, 409, 503, "cut off"},
        f"the {len(accepted)} submissions accepted are those stored": ids("SELECT id FROM submissions_submission")
        == accepted,
        f"each has exactly one result, and the right one ({retried} were run again)": all(
            right[action][pk] == 1 for pk, action in traffic.accepted.items()
        ),
        "nothing is half written": not setup.column(_HALF_WRITTEN),
        "the answer that crashes its worker went to a reviewer": traffic.poisoned
        in ids("SELECT submission_id FROM review_review WHERE reason = 'failed'"),
        f"each of {len(held)} holds was reviewed, and no answer twice": held <= decisions == once_each(decisions),
        f"the webhooks of all {len(decisions)} decisions arrived": setup.announced["review.decided"] == set(decisions),
        "the webhooks of all checks arrived": setup.announced["check.finished"] == set(accepted),
        "the audit chain has every check, and verifies": runs == entries
        and not setup.install.run("audit", "verify").returncode,
    }
