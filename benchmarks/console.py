"""Time the queue, an item and a decision on a long history, and count their queries.

    python -m tests.servers python -m benchmarks.console [--submissions 1000000]

With DATABASE_URL set to a database that was seeded before, `python -m benchmarks.console` only times. Requests pass
through all of Django in this process, and each decision commits.
"""

import argparse
import gc
import time
from collections import defaultdict
from functools import partial
from itertools import cycle, islice

from benchmarks.history import seed  # It sets Django up.

# isort: split

from django.db import connection
from django.test import Client
from numpy import percentile

from reviewapp.accounts.models import User
from reviewapp.console.item.forms import DecisionForm
from reviewapp.pipeline.checking import warm_up
from reviewapp.review.models import Review
from reviewapp.submissions.models import Submission

FILTERS = ["domain=finance", "risk=high&age=24", "kind=wrong_value", "assignee=me", "state=escalated", "state=closed"]
SEARCHES = ["半衰期", "user-150000", "words that no answer has"]


class Stopwatch:
    def __init__(self, client):
        self.client, self.taken = client, defaultdict(list)

    def send(self, label, path, body=None):
        queries = []
        with connection.execute_wrapper(lambda execute, *query: queries.append(query) or execute(*query)):
            wall, cpu = time.perf_counter(), time.process_time()
            reply = self.client.post(path, body) if body else self.client.get(path)
            self.taken[label].append((time.perf_counter() - wall, time.process_time() - cpu, len(queries)))
        assert reply.status_code in (200, 302), (path, reply.status_code)
        return reply

    def report(self):
        print(f"{'':20} times  P50 ms  P95 ms  P95 of Python's CPU  queries")
        decisions = [one for label, taken in self.taken.items() if label.startswith("decision") for one in taken]
        for label, taken in (self.taken | {"decision: any": decisions}).items():
            walls, cpus, queries = zip(*taken, strict=True)
            p50, p95, cpu = (1000 * percentile(*pair) for pair in ((walls, 50), (walls, 95), (cpus, 95)))
            print(f"{label:20} {len(taken):5} {p50:7.1f} {p95:7.1f} {cpu:20.1f}  {min(queries)} to {max(queries)}")


def browse(watch, rounds):
    for filters in islice(cycle(FILTERS), rounds):
        watch.send("queue", "/queue")
        watch.send("queue, filtered", f"/queue?{filters}")
    for words in SEARCHES * (rounds // 20 + 1):
        watch.send("queue, searched", f"/queue?q={words}")


def work_a_shift(watch, reviewer, rounds):
    """Open the next item and decide it, over and over. A decision's time includes finding and leasing the next."""
    for domain in islice(cycle(["medical", "ecommerce", "finance"]), rounds):
        address = watch.client.post(f"/queue/next?domain={domain}").url
        watch.send("item", address)
        path = address.partition("?")[0]
        review = Review.objects.get(pk=path.rpartition("/")[2])
        form = DecisionForm(review, reviewer)
        edits = review.submission.current_run.text.result["suggested_response"]
        kind = "edit" if edits else "reject" if review.kind else "approve"
        send = partial(watch.send, f"decision: {kind}", f"{path}/decide")
        reply = send(form.initial | {"decision": kind})
        if reply.status_code == 200:  # The edit's own check had doubts, so it is sent again.
            reply = send(form.initial | {"decision": kind, "confirmed": review.submission.text.digest(edits or "")})
        assert reply.status_code == 302, "The decision was refused"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=120)
    options = parser.parse_args()
    seed(options.submissions)
    print(f"{Submission.objects.count():,} submissions, {Review.objects.open().count():,} of them open")
    warm_up()
    client, reviewer = Client(SERVER_NAME="localhost"), User.objects.get(username="reviewer")
    client.force_login(reviewer)
    for rounds in 3, options.rounds:  # The first pass compiles the templates.
        watch = Stopwatch(client)
        browse(watch, rounds)
        work_a_shift(watch, reviewer, rounds)
        gc.freeze()  # As `serve` does once it is warm.
    watch.report()


if __name__ == "__main__":
    main()
