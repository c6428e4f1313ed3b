"""Send submissions to a real install while its parts are killed, frozen and starved, then account for every one.

python -m benchmarks.faults [--submissions 2000] [--setup embedded|production] [--fault NAME…]

It starts its own PostgreSQL, Redis and webhook receiver on loopback, needs Linux, and exits 1 if a promise is broken.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.faults.accounting import account
from benchmarks.faults.setups import SETUPS
from benchmarks.faults.traffic import Traffic


def run(name, submissions, wanted):
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, SETUPS[name](Path(folder)) as setup, Traffic(setup) as traffic:
        faults = [getattr(setup, fault) for fault in setup.faults if fault in wanted]
        for place, fault in enumerate(faults):
            print(f"{time.monotonic() - start:4.0f} s  {name}: {fault.__doc__}", flush=True)
            with traffic.sending(range(submissions * place // len(faults), submissions * (place + 1) // len(faults))):
                fault(traffic)
        checks = account(setup, traffic)
    print(f"{time.monotonic() - start:4.0f} s  {name}: replies {dict(traffic.replies)}")
    for promise, kept in checks.items():
        print(f"  {'ok    ' if kept else 'BROKEN'} {promise}")
    return list(checks.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--submissions", type=int, default=2000)
    parser.add_argument("--setup", choices=SETUPS, help="(default: both)")
    every = sorted({fault for setup in SETUPS.values() for fault in setup.faults})
    parser.add_argument("--fault", choices=every, nargs="+", default=every, help="(default: all)")
    options, kept = parser.parse_args(), []
    for name in [options.setup] if options.setup else SETUPS:
        kept += run(name, options.submissions, options.fault)
    print(f"{kept.count(True)} passed, {kept.count(False)} failed")
    sys.exit(not all(kept))


main()
