"""Drive feedback stories through a real server: verify, report, edit, approve, then ask again in other words.

    python benchmarks/feedback.py corpus/feedback/*.jsonl

Each file gets an empty data folder. An answer counts as caught, or flagged, when its verdict is an error.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

ERRORS = ("contradicted", "unsupported")
Json = dict[str, Any]


@contextmanager
def server() -> Iterator[httpx.Client]:
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
        probe.close()
        command, env = [sys.executable, "-m", "reviewapp"], os.environ | {"ANCHORWATCH_DATA_DIR": folder}
        subprocess.check_output([*command, "user", "create", "tester", "--role", "admin"], env=env)
        key = subprocess.check_output([*command, "key", "create", "tester", "--user", "tester"], env=env, text=True)
        process = subprocess.Popen(
            [*command, "serve", "--bind", address, "--processes", "1"], env=env, stdout=subprocess.DEVNULL
        )
        try:
            headers = {"Authorization": f"Bearer {key.split()[-1]}"}
            with httpx.Client(
                base_url=f"http://{address}/api/v1/", headers=headers, timeout=60, trust_env=False
            ) as api:
                _wait_until_ready(api, f"http://{address}/healthz", process)
                yield api
        finally:
            process.terminate()
            process.wait()


def _wait_until_ready(api: httpx.Client, url: str, process: subprocess.Popen[bytes]) -> None:
    status = None
    while process.poll() is None and status != httpx.codes.INTERNAL_SERVER_ERROR:
        with suppress(httpx.TransportError):
            if (status := api.get(url).status_code) == httpx.codes.OK:
                return
        time.sleep(0.5)
    sys.exit("The server did not start.")


def verify(api: httpx.Client, case: Json, domain: str) -> Json:
    body = {"query": case["query"], "response": case["response"], "metadata": {"domain": domain}, "deadline_ms": 30_000}
    return dict(api.post("verify", json=body).raise_for_status().json())


def teach(api: httpx.Client, story: Json) -> list[Json]:
    answer = verify(api, story, story["domain"])["id"]
    api.post(f"submissions/{answer}/report", json={"comment": "That is wrong."}).raise_for_status()
    decision = {"decision": "edit", "text": story["edited"], "comment": story["comment"]}
    api.post(f"reviews/{answer}/decision", json=decision).raise_for_status()
    proposals = [p for p in api.get("proposals").raise_for_status().json()["results"] if answer in p["submissions"]]
    for proposal in proposals:
        api.post(f"proposals/{proposal['id']}/approve").raise_for_status()
    return proposals


def outcomes(api: httpx.Client, story: Json) -> Iterator[tuple[str, bool, str]]:
    """Each is a figure's name, whether this answer counts towards it, and the answer."""
    for case in story["repeats"]:
        yield "repeats caught", verify(api, case, story["domain"])["verdict"] in ERRORS, case["response"]
    for group in ("innocent", "near"):
        for case in story.get(group, ()):
            result = verify(api, case, story["domain"])
            checks = " ".join(finding["check"] for finding in result["findings"])
            yield f"{group} flagged", result["verdict"] in ERRORS, f"{case['response']} [{checks}]"
            yield "rewritten", result["action"] == "correct", case["response"]


def measure(path: Path, *, verbose: bool) -> str:
    stories = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    with server() as api:
        taught = [teach(api, story) for story in stories]
        rows = [row for story in stories for row in outcomes(api, story)]
    for story, proposals in zip(stories, taught, strict=True):
        rows.append(("general proposed" if story["general"] else "personal proposed", bool(proposals), story["edited"]))
    for name, counted, text in rows:
        if verbose and counted != (name in ("repeats caught", "general proposed")):
            print(f"  {name}={counted}: {text}")
    totals, hits = Counter(name for name, _, _ in rows), Counter(name for name, counted, _ in rows if counted)
    return ", ".join(f"{name} {hits[name]}/{total}" for name, total in totals.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stories", nargs="+", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each answer that went the wrong way")
    options = parser.parse_args()
    for file in options.stories:
        print(f"{file}: {measure(file, verbose=options.verbose)}", flush=True)
