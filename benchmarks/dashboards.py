"""Time every dashboard, and the lists behind its figures, over a million answers.

    python -m tests.servers python -m benchmarks.dashboards [DATA_FOLDER] [--submissions 1000000]

With DATABASE_URL naming a database that `benchmarks.history` has seeded, it only counts and times.
"""

import argparse
import re
import statistics
import time
from html import unescape

from benchmarks.history import seed

TABS = ("", "/checks", "/knowledge", "/reviewers")


def timed(client, address, rounds=5):
    client.get(address)  # Templates are compiled once a process.
    walls, cpus = [], []
    for _ in range(rounds):
        wall, cpu = time.perf_counter(), time.process_time()
        reply = client.get(address)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
        assert reply.status_code == 200, (address, reply.status_code)
    return reply.text, 1000 * statistics.median(walls), 1000 * statistics.median(cpus)


def links_by_kind(html):
    links = map(unescape, re.findall(r'href="(/dashboards/answers\?[^"]+)"', html))
    return {re.search(r"figure=([a-z_]+)", link)[1]: link for link in reversed(list(links))}


def measure():
    from django.test import Client

    from reviewapp.accounts.keys import create_key
    from reviewapp.accounts.models import User
    from reviewapp.dashboards.counting import count_up
    from reviewapp.dashboards.unknown_names import survey
    from reviewapp.submissions.models import Submission

    for label, work in ("Counting", count_up), ("Counting again", count_up), ("Surveying names", survey):
        start = time.perf_counter()
        work()
        print(f"{label}: {time.perf_counter() - start:.1f} s", flush=True)
    admin = User.objects.get(username="admin")
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {create_key('benchmark', admin, ())[1]}"})
    client.force_login(admin)
    print(f"\n| Page, over {Submission.objects.count():,} answers | Median ms | CPU ms, less the database's |")
    print("|---|---:|---:|")
    pages = {address: address for tab in TABS for days in (1, 30, 91) for address in [f"/dashboards{tab}?days={days}"]}
    behind = {}
    for label, address in [*pages.items(), ("/metrics", "/metrics")]:
        html, wall, cpu = timed(client, address)
        behind |= links_by_kind(html)
        print(f"| {label} | {wall:.0f} | {cpu:.0f} |", flush=True)
    for figure, address in behind.items():
        print("| answers behind `{}` | {:.0f} | {:.0f} |".format(figure, *timed(client, address)[1:]), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", help="not read: the answers are copies of the demo's")
    parser.add_argument("--submissions", type=int, default=1_000_000)
    seed(parser.parse_args().submissions)
    measure()


if __name__ == "__main__":
    main()
