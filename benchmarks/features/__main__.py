"""Time each feature at its usual size and at ten times that, and try input at and past each stated limit.

    python -m benchmarks.features [--only sizes stores limits] [--large-files]

It prints one Markdown table. Requests pass through all of Django in this process, on a scratch SQLite database, so the
figures hold no network time. Memory is capped at 4 GB. It exits 1 if a limit's row fails.
"""

import argparse
import logging
import os
import resource
import sys
import tempfile
from pathlib import Path

import django

from tests.loopback import http_server

PARTS = ("sizes", "stores", "limits")
MEMORY_CAP = 4 * 2**30


def run(folder, parts, large_files):
    os.environ |= {"ANCHORWATCH_DATA_DIR": str(folder / "data"), "DATABASE_URL": "", "REDIS_URL": ""}
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    django.setup()
    logging.disable(logging.WARNING)  # Each refusal would be logged.
    from benchmarks.features import limits, sizes, stores
    from benchmarks.features.product import Product

    with http_server() as upstream:
        product = Product(folder, upstream)
        print(
            "| Feature | Interface | Sizes | First, ms (CPU) | Second, ms (CPU) | Outcome |\n|---|---|---|--:|--:|---|"
        )
        rows = {
            "sizes": sizes.rows(product),
            "stores": stores.rows(product),
            "limits": limits.rows(product, large_files),
        }
        failed = False
        for row in (row for part in parts for row in rows[part]):
            print(row, flush=True)
            failed |= row.failed
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024:,} MB.")
    return failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--large-files", action="store_true", help="also import files at their limits (minutes)")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    with tempfile.TemporaryDirectory(prefix="anchorwatch-") as scratch:
        sys.exit(run(Path(scratch), options.only, options.large_files))
