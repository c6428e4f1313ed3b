"""The engine's own rate: warm processes check the requests on standard input, with no HTTP, and store nothing."""

import gc
import json
import multiprocessing
import os
import sys
import time

import django


def warm(ready):
    from reviewapp.pipeline.checking import warm_up

    warm_up()
    gc.freeze()
    ready.wait()


def check_one(order):
    from reviewapp.pipeline.checking import check

    start = time.process_time()
    verdict = check(order, "benchmark").result.assessment.verdict
    return verdict, time.process_time() - start


def main(processes):
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    django.setup()
    from django.db import connections

    from reviewapp.intake.orders import OrderReader

    orders = list(map(OrderReader().read, map(json.loads, sys.stdin.buffer)))
    connections.close_all()
    fork = multiprocessing.get_context("fork")
    with fork.Pool(processes, warm, [ready := fork.Barrier(processes + 1)]) as pool:
        ready.wait(600)
        start = time.perf_counter()
        verdicts, seconds = zip(*pool.map(check_one, orders, chunksize=1), strict=True)
        rate = len(orders) / (time.perf_counter() - start)
    print(json.dumps({"rate": rate, "cpu_ms": 1000 * sum(seconds) / len(orders), "verdicts": verdicts}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
