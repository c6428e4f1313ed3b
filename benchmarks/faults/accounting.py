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
_GIVEN_UP = "submission_id FROM review_review WHERE reason = 'failed'"
_HALF_WRITTEN = """
    SELECT id FROM submissions_submission WHERE id NOT IN (SELECT submission_id FROM submissions_submissiontext)
    UNION SELECT submission_id FROM submissions_run WHERE id NOT IN (SELECT run_id FROM submissions_runtext)
"""


def account(setup, traffic):
    """Each promise, and whether it was kept."""
    with suppress(AssertionError):  # What is still unfinished then breaks one of the promises below.
        eventually(lambda: not setup.column(_UNFINISHED), PATIENCE)
    return traffic.expectations | _results(setup, traffic) | _reviews(setup, traffic) | _audit(setup)


def _results(setup, traffic):
    accepted = Counter([*traffic.accepted, *traffic.poisoned])
    stored, given_up = _ids(setup, "id FROM submissions_submission"), _ids(setup, _GIVEN_UP)
    finished = "submission_id FROM submissions_run WHERE incomplete = '[]'"
    right = Counter(traffic.accepted.keys())
    by_action = {action: _ids(setup, f"{finished} AND action = '{action}'") for action in ("pass", "correct", "hold")}
    [again] = setup.column("SELECT count(*) FROM jobs_job WHERE kind = 'check' AND attempts > 1")
    return {
        "no reply was a 500": set(traffic.replies) <= {200, 202, 409, 503, "cut off"},
        f"the {len(accepted)} submissions that were accepted are those stored": stored == accepted,
        f"each has exactly one result ({again} had to be checked again)": _ids(setup, finished) == right,
        "each result is the right one": all(pk in by_action[action] for pk, action in traffic.accepted.items()),
        "nothing is half written": not setup.column(_HALF_WRITTEN),
        f"those that crash their worker ({len(traffic.poisoned)}) went to a reviewer": set(given_up)
        == traffic.poisoned,
        "the webhook of every check arrived": setup.announced["check.finished"] == set(accepted),
    }


def _reviews(setup, traffic):
    held = {pk for pk, action in traffic.accepted.items() if action == "hold"}
    decisions = _ids(setup, "review_id FROM review_decision")
    return {
        f"each of {len(held)} holds was reviewed": held <= set(decisions),
        "no answer was reviewed twice": set(decisions.values()) <= {1},
        f"the webhooks of all {len(decisions)} decisions arrived": setup.announced["review.decided"] == set(decisions),
    }


def _audit(setup):
    entries = setup.column("SELECT count(*) FROM audit_entry WHERE action = 'submission.checked'")
    return {
        "every check has its audit entry": entries == setup.column("SELECT count(*) FROM submissions_run"),
        "the audit chain verifies": setup.install.run("audit", "verify").returncode == 0,
    }


def _ids(setup, selection):
    return Counter(str(UUID(str(value))) for value in setup.column(f"SELECT {selection}"))
