"""Callers that each send their next request as soon as the last is answered."""

import json
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection

import psutil

from tests.installs import family_of


@dataclass
class Measured:
    results: list
    milliseconds: list
    rate: float
    cpu_ms: float
    megabytes: float
    largest: float  # Megabytes, of one process.
    disturbance: float  # Cores that neither the service nor its callers had.

    @property
    def verdicts(self):
        return [result.get("verdict") for result in self.results]

    def __str__(self):
        times = statistics.quantiles(self.milliseconds, n=20)
        engine = statistics.mean(sum(step["ms"] for step in r.get("audit_log", ())) for r in self.results)
        return (
            f"{self.rate:.1f} a second, P50 {times[9]:.0f} ms, P95 {times[18]:.0f} ms, {engine:.1f} ms in the engine, "
            f"{self.cpu_ms:.1f} ms of CPU each, {self.verdicts.count(None)} refused, "
            f"{sum(bool(result.get('incomplete')) for result in self.results)} incomplete, "
            f"{self.megabytes:.0f} MB, {self.largest:.0f} MB in the largest process, "
            f"{self.disturbance:.2f} cores busy with other work"
        )


@dataclass
class Load:
    port: int
    key: str
    processes: list  # CPU time and memory are those of all these and their children.

    def send(self, bodies, clients):
        own = threading.local()

        def post(body):
            """http.client takes little of the CPU that is being measured."""
            own.connection = getattr(own, "connection", None) or HTTPConnection("127.0.0.1", self.port, timeout=120)
            start = time.perf_counter()
            own.connection.request("POST", "/api/v1/verify", body, {"Authorization": f"Bearer {self.key}"})
            return json.load(own.connection.getresponse()), 1000 * (time.perf_counter() - start)

        cpu, others, start = sum(self._each(_cpu_seconds)), _busy_but_for_callers(), time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            results, milliseconds = zip(*pool.map(post, bodies), strict=True)
        took, cpu = time.perf_counter() - start, sum(self._each(_cpu_seconds)) - cpu
        disturbance = max(0, _busy_but_for_callers() - others - cpu) / took
        memory = sum(self._each(_megabytes)), max(self._each(lambda process: process.memory_info().rss / 2**20))
        return Measured(results, milliseconds, len(bodies) / took, 1000 * cpu / len(bodies), *memory, disturbance)

    def _each(self, measure):
        for process in (member for parent in self.processes for member in family_of(parent)):
            with suppress(psutil.NoSuchProcess):
                yield measure(process)


def _busy_but_for_callers():
    machine = psutil.cpu_times()
    return machine.user + machine.nice + machine.system - time.process_time()


def _cpu_seconds(process):
    return sum(process.cpu_times()[:4])


def _megabytes(process):
    """Pages that processes share count once."""
    return process.memory_full_info().pss / 2**20
