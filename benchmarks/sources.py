"""Time outside sources through a real `serve`, with a source of its own on loopback.

    python -m benchmarks.sources [--rows 10000]

It uses a scratch data folder. It exits 1 if a bar is missed.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import count
from pathlib import Path
from statistics import median

from tests.installs import Install, api_client
from tests.loopback import Says, http_server
from tests.outside.feeds import price, signed, table

SET_UP = """
from reviewapp.outbound.secrets import Secret, new_signing_secret
from reviewapp.sync.models import Feed
from reviewapp.lookups.models import Lookup, Mapping
from reviewapp.lookups.saving import save_lookup

for name, letters in ("dead", "DD"), ("busy", "BB"):
    lookup = Lookup(name=name, url=URL + "/items/{anchor}", pattern=letters + r"-\\d+", source=name, enabled=True)
    save_lookup(lookup, [Mapping(attribute="price", value="{price}", unit="USD")], None)
secret = new_signing_secret()
Feed.objects.create(name="prices", url=URL + "/exports/", signing_secret=Secret.of(secret))
print(secret)
"""
ANSWERS, HANGS = Says({"price": 49}), Says({}, after=2)
numbers = count(1)


def verify(api, subject, value=49):
    start = time.perf_counter()
    request = {"response": f"The price of {subject} is ${value}.", "deadline_ms": 30_000}
    result = api.post("verify", json=request).raise_for_status().json()
    return result, 1000 * (time.perf_counter() - start)


def call(api, letters):
    """About a name that no cache has: how the call failed, if it did, and the request's time."""
    result, ms = verify(api, f"{letters}-{next(numbers)}")
    calls = [call for step in result["audit_log"] if step["step"] == "lookups" for call in step["calls"]]
    return calls[0].get("failure") if calls else None, ms


def sync(api, source, secret, rows):
    """From sending the event until ten answers in a row, at either process, are judged by the new value."""

    def seconds_until_judged(event, subject, value):
        body, headers = signed(secret, event)
        start = changed = time.perf_counter()
        api.post("sync/prices", content=body, headers=headers).raise_for_status()
        in_a_row = 0
        while in_a_row < 10:
            in_a_row = in_a_row + 1 if verify(api, subject, value)[0]["verdict"] == "supported" else 0
            changed = time.perf_counter() if in_a_row == 1 else changed
            assert time.perf_counter() - start < 90, "The change never showed"
            time.sleep(0 if in_a_row else 0.05)  # Asking flat out would take a core from the work that is timed.
        return changed - start

    def as_file(value):
        source.says = Says(content := table([price(1, value), *map(price, range(2, rows + 1))]))
        file = {"url": f"{source.url}/exports/prices.csv", "sha256": sha256(content).hexdigest()}
        return seconds_until_judged({"file": file}, "KT-1", value)

    as_file(49)
    by_file = [as_file(value) for value in (46, 47, 48)]
    by_row = [seconds_until_judged({"rows": [price(1, value)]}, "KT-1", value) for value in range(51, 61)]
    print(f"A changed row of {rows:,} alters verdicts in {median(by_row):.2f} s, at worst {max(by_row):.2f} s (bar: 2)")
    print(f"  sent as the whole file: {median(by_file):.2f} s, at worst {max(by_file):.2f} s")
    return max(*by_row, *by_file) < 2


def slow_spell(api, source):
    """Eight clients, flat out: calm, five seconds of timeouts, calm."""

    def client(until):
        failures = []
        while time.monotonic() < until:
            failures.append(call(api, "BB")[0])
        return failures

    failures = []
    for says, seconds in (ANSWERS, 3), (HANGS, 5), (ANSWERS, 3):
        source.says = says
        with ThreadPoolExecutor(8) as pool:
            failures += (failure for run in pool.map(client, [time.monotonic() + seconds] * 8) for failure in run)
    refused, timeouts = failures.count("breaker_open"), failures.count("timeout")
    print(f"A slow spell: of {len(failures)} calls {timeouts} timed out, and {refused} met an open breaker (bar: 0)")
    return timeouts > 0 and not refused


def dead_source(api, source):
    """Against the same answer about a name that triggers nothing, sent in turns."""
    source.says, start = HANGS, time.perf_counter()
    while call(api, "DD")[0] != "breaker_open":
        assert time.perf_counter() - start < 70, "The breaker never opened"
    opened = time.perf_counter() - start
    pairs = [(call(api, "DD"), call(api, "NN")) for _ in range(150)]
    added = median(ms - plain for (failure, ms), (_, plain) in pairs if failure == "breaker_open")
    print(f"A dead source opened its breaker after {opened:.0f} s, and then adds {added:.1f} ms over HTTP (bar: 5)")
    return added < 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000, help="in the feed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, http_server() as source, Install(Path(folder)) as install:
        key = install.last_line("key", "create", "benchmark")
        secret = install.last_line("shell", "--command", f"URL = {source.url!r}\n{SET_UP}")
        with api_client(install.serve("--processes", "2"), key) as api:
            met = [sync(api, source, secret, options.rows), dead_source(api, source), slow_spell(api, source)]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
