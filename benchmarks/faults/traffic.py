"""Callers that behave as the API asks: each request has an Idempotency-Key, and is sent until it is accepted."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count

import httpx

from benchmarks.faults.poisoned import POISON
from tests.installs import api_client, eventually

PATIENCE = 300  # Seconds that anything may take.
_OUTAGE = 4  # Seconds.
_ANSWERS = {
    "pass": {"response": "The default port of Quillbase is 7420.", "metadata": {"domain": "technical"}},
    "correct": {"response": "The default port of Quillbase is 7240.", "metadata": {"domain": "technical"}},
    "hold": {
        "response": "For adults, the maximum daily dose of Tavorelin is 160 mg.",
        "metadata": {"domain": "medical"},
    },
}


class Traffic:
    def __init__(self, setup):
        self.setup, self.api = setup, api_client(setup.server, setup.key)
        self.accepted = {}  # Each id, with the action that its answer deserves.
        self.replies, self.expectations, self.poisoned = Counter(), {}, set()
        self._tokens, self._ended = count(), threading.Event()
        self._callers = ThreadPoolExecutor(4)
        self._reviewer = threading.Thread(target=self._review)

    def __enter__(self):
        self._reviewer.start()
        return self

    def __exit__(self, *_):
        self._ended.set()
        self._callers.shutdown(cancel_futures=True)
        self._reviewer.join()
        self.api.close()

    @contextmanager
    def sending(self, numbers):
        """The block runs once a quarter of them have been accepted, while the rest are being sent."""
        sent = [self._callers.submit(self._send, number) for number in numbers]
        sent[len(sent) // 4].result()
        yield
        for request in sent:
            request.result()

    def poison(self):
        self.poisoned.add(self._insist("submissions", {"response": POISON})["id"])

    def backlog(self, *, unless_waiting=False):
        """Give the workers a batch, so that a fault finds work under way."""
        if not (unless_waiting and self.setup.column("SELECT id FROM submissions_submission WHERE run_id IS NULL")[5:]):
            batch = self._insist("submissions", [_ANSWERS["correct"]] * 20)
            self.accepted |= {result["id"]: "correct" for result in batch}

    def expect(self, status, when):
        """What /verify answers throughout an outage."""
        end, seen = time.monotonic() + _OUTAGE, set()
        while time.monotonic() < end:
            reply = self._post("verify", _ANSWERS["pass"] | {"deadline_ms": 30_000})
            seen.add(reply and reply.status_code)
            if reply and reply.is_success:
                self.accepted[reply.json()["id"]] = "pass"
            time.sleep(0.2)
        self.expectations[f"{when}, /verify answers {status} (it gave {', '.join(map(str, seen))})"] = seen == {status}

    def _send(self, number):
        action = "hold" if number % 10 == 0 else "correct" if number % 2 else "pass"
        result = self._insist("submissions" if number % 3 else "verify", _ANSWERS[action] | {"deadline_ms": 30_000})
        self.accepted[result["id"]] = action

    def _insist(self, route, body):
        headers = {"Idempotency-Key": str(next(self._tokens))}

        def accepted():
            assert not self._ended.is_set()
            reply = self._post(route, body, headers)
            return reply and reply.is_success and reply.json()

        return eventually(accepted, PATIENCE)

    def _review(self):
        while not self._ended.wait(0.5):
            with suppress(httpx.TransportError):
                for item in self.api.get("reviews", params={"limit": 20}).json().get("results", ()):
                    self._post(f"reviews/{item['id']}/decision", {"decision": "reject"})

    def _post(self, route, body, headers=None):
        try:
            reply = self.api.post(route, json=body, headers=headers)
        except httpx.TransportError:
            reply = None
        self.replies[reply.status_code if reply else "cut off"] += 1
        return reply
