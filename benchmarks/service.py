"""Send a file of cases through a real `serve`, and compare its verdicts and times with the engine's own.

    python -m benchmarks.service CASES.jsonl [--knowledge FILE…] [--clients 8] [--rounds 3]

It uses a scratch data folder, and a scratch database if DATABASE_URL is set.
"""

import argparse
import json
import os
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import psutil

from tests.installs import Install, scratch_database


def send_all(port, key, bodies, clients):
    """Each body's result and milliseconds. http.client takes little of the CPU that is being measured."""
    own = threading.local()

    def send(body):
        own.connection = getattr(own, "connection", None) or HTTPConnection("127.0.0.1", port)
        start = time.perf_counter()
        own.connection.request("POST", "/api/v1/verify", body, {"Authorization": f"Bearer {key}"})
        result = json.load(own.connection.getresponse())
        return result, 1000 * (time.perf_counter() - start)

    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(send, bodies))


def report(label, server, key, bodies, clients):
    family = [psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)]
    start, cpu = time.perf_counter(), cpu_seconds(family)
    replies = send_all(server.port, key, bodies, clients)
    seconds, cpu = time.perf_counter() - start, cpu_seconds(family) - cpu
    times = statistics.quantiles([ms for _, ms in replies], n=20)
    beyond = statistics.median(ms - sum(step["ms"] for step in result.get("audit_log", ())) for result, ms in replies)
    print(
        f"{label}: {len(bodies) / seconds:.0f} a second, P50 {times[9]:.1f} ms, P95 {times[18]:.1f} ms, "
        f"{beyond:.1f} ms beyond the engine, {1000 * cpu / len(bodies):.1f} ms of CPU each, "
        f"{sum('verdict' not in result for result, _ in replies)} refused, "
        f"{sum(bool(result.get('incomplete')) for result, _ in replies)} incomplete, "
        f"{sum(process.memory_full_info().pss for process in family) / 2**20:.0f} MB"
    )
    return [result.get("verdict") for result, _ in replies]


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--knowledge", type=Path, nargs="+", default=[])
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=1, help="times that the clients send the file")
    parser.add_argument("--processes", default="2")
    options = parser.parse_args()
    bodies = [line for line in options.cases.read_bytes().splitlines() if line.strip()]
    with ExitStack() as stack:
        database = stack.enter_context(scratch_database()) if os.environ.get("DATABASE_URL") else ""
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        install = stack.enter_context(Install(folder, DATABASE_URL=database))
        if options.knowledge:
            install.last_line("import", *(str(path.resolve()) for path in options.knowledge))
        key = install.last_line("key", "create", "benchmark")
        checked = install.run("check", str(options.cases.resolve())).stdout
        expected = [json.loads(line)["verdict"] for line in checked.split("\n") if line]
        for clients, rounds in (1, 1), (options.clients, options.rounds):
            server = install.serve("--processes", options.processes)  # Anew, so that no text is in a model's cache.
            verdicts = report(f"{clients} at once", server, key, bodies * rounds, clients)
            same = sum(mine == theirs for mine, theirs in zip(verdicts, expected * rounds, strict=True))
            print(f"  {same} of {len(verdicts)} verdicts are the same as `check` gives")
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
