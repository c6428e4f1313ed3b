"""Backtest a proposal and a policy over 10,000 reviewed answers on a real `serve`, while timing live checks.

    python -m benchmarks.backtest [DATA_FOLDER] [--answers 10000]

The answers are the feedback stories' wrong, edited and innocent ones, checked once and stored many times. Every
twentieth repeats the proposal's mistake, each in an answer of its own, so that no cache spares the replay its work.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from itertools import count, cycle
from pathlib import Path

import django

from tests.installs import Install, api_client

ASKED = "How long is the warranty on the Orbel Mixer?"
WRONG, RIGHT = "The Orbel Mixer has a warranty of 5 years.", "The Orbel Mixer has a warranty of 2 years."
REWORDED = "Buy an Orbel Mixer at shop {} and it is covered for sixty months."
DOMAIN = "general"


def past_answers():
    """Each with the decision on it."""
    for path in sorted(Path("corpus/feedback").glob("*.jsonl")):
        for story in map(json.loads, path.read_text("utf-8").splitlines()):
            yield story["query"], story["response"], "edit"
            yield from ((case["query"], case["response"], "approve") for case in story["innocent"])


def seed(total):
    from django.db import transaction
    from django.utils import timezone

    from reviewapp.intake.orders import Order
    from reviewapp.pipeline.checking import check
    from reviewapp.pipeline.recording import draft_submission, record_run
    from verification.answer import Answer

    def order(query, response):
        return Order(Answer(response, query, domain=DOMAIN), timezone.localdate(), None)

    others = cycle([(order(*texts), check(order(*texts), "past"), kind) for *texts, kind in past_answers()])
    repeat = check(order(ASKED, REWORDED.format(10_000)), "past")
    with transaction.atomic():
        for number in range(10_000, 10_000 + total):
            sent, checked, kind = (
                next(others) if number % 20 else (order(ASKED, REWORDED.format(number)), repeat, "edit")
            )
            submission = draft_submission(sent, None)
            submission.state, submission.decision = "done", kind
            record_run(submission, checked)


def live_check(api, number):
    """Milliseconds for an answer that no cache has seen."""
    sentence = f"Depot {number} sends out parcels on weekdays."
    body = {
        "response": sentence,
        "context": [f"{sentence} It is shut on Sundays."],
        "metadata": {"domain": "technical"},
    }
    start = time.perf_counter()
    api.post("verify", json=body).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def measure(api):
    from reviewapp.accounts.models import User
    from reviewapp.feedback.backtests.running import start_backtest
    from reviewapp.feedback.models import Proposal
    from reviewapp.jobs.models import Job

    answer = api.post("verify", json={"query": ASKED, "response": WRONG, "deadline_ms": 30_000}).json()["id"]
    api.post(f"submissions/{answer}/report", json={"comment": "That is wrong."}).raise_for_status()
    api.post(f"reviews/{answer}/decision", json={"decision": "edit", "text": RIGHT}).raise_for_status()
    numbers = count()
    print("| Backtest | Answers | Newly caught | Seconds | Steps shown | Live P50 alone | Live P50 meanwhile |")
    print("|---|" + "---:|" * 6)
    changes = {"proposal": {"proposal": Proposal.objects.get()}, "policy": {"policy": {"base_risk": "high"}}}
    for name, change in changes.items():
        alone = statistics.median(live_check(api, next(numbers)) for _ in range(100))
        start, meanwhile, steps = time.perf_counter(), [], set()
        backtest = start_backtest(User.objects.get(), DOMAIN, **change)
        while (job := Job.objects.get(pk=backtest.job_id)).state in (Job.State.QUEUED, Job.State.RUNNING):
            steps.add(job.progress)
            meanwhile += [live_check(api, next(numbers)) for _ in range(3)]
        seconds = time.perf_counter() - start
        backtest.refresh_from_db()
        counts = backtest.result["counts"]
        print(
            f"| {name} | {counts['answers']:,} | {counts.get('newly_caught', 0):,} | {seconds:.1f} | {len(steps)} "
            f"| {alone:.1f} ms | {statistics.median(meanwhile):.1f} ms |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", help="not read: the answers come from corpus/feedback")
    parser.add_argument("--answers", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as install:
        install.last_line("user", "create", "tester", "--role", "admin")
        key = install.last_line("key", "create", "tester", "--user", "tester")
        os.environ.update(install.environment, DJANGO_SETTINGS_MODULE="reviewapp.settings")
        django.setup()
        seed(options.answers)
        with api_client(install.serve(), key) as api:
            measure(api)


if __name__ == "__main__":
    main()
