"""Drive feedback stories through a real server: verify, report, edit, approve, then ask again in other words.

    python -m benchmarks.feedback [DATA_FOLDER] [--stories FILE…] [--verbose]

Each file gets an empty install. An answer counts as caught, or flagged, when its verdict is an error. An innocent
answer gives the right value, or the wrong one of another subject; a near one is on the same subject and another topic.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from tests.installs import Install, api_client

ERRORS = ("contradicted", "unsupported")
WANTED = ("Repeats caught", "General fixes proposed")
UNWANTED = ("Innocent flagged", "Near flagged", "Rewritten", "Personal fixes proposed")


def verify(api, case, domain):
    body = {"query": case["query"], "response": case["response"], "metadata": {"domain": domain}, "deadline_ms": 30_000}
    return api.post("verify", json=body).raise_for_status().json()


def teach(api, story):
    answer = verify(api, story, story["domain"])["id"]
    api.post(f"submissions/{answer}/report", json={"comment": "That is wrong."}).raise_for_status()
    decision = {"decision": "edit", "text": story["edited"], "comment": story["comment"]}
    api.post(f"reviews/{answer}/decision", json=decision).raise_for_status()
    proposals = [p for p in api.get("proposals").raise_for_status().json()["results"] if answer in p["submissions"]]
    for proposal in proposals:
        api.post(f"proposals/{proposal['id']}/approve").raise_for_status()
    return f"{'General' if story['general'] else 'Personal'} fixes proposed", bool(proposals), story["edited"]


def outcomes(api, story):
    """Each is a figure's name, whether this answer counts towards it, and the answer."""
    for case in story["repeats"]:
        yield "Repeats caught", verify(api, case, story["domain"])["verdict"] in ERRORS, case["response"]
    for group in "innocent", "near":
        for case in story.get(group, ()):
            result = verify(api, case, story["domain"])
            checks = " ".join(finding["check"] for finding in result["findings"])
            yield f"{group.title()} flagged", result["verdict"] in ERRORS, f"{case['response']} [{checks}]"
            yield "Rewritten", result["action"] == "correct", case["response"]


def measure(path):
    stories = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as install:
        install.last_line("user", "create", "tester", "--role", "admin")
        key = install.last_line("key", "create", "tester", "--user", "tester")
        with api_client(install.serve(), key) as api:
            taught = [teach(api, story) for story in stories]
            return taught + [row for story in stories for row in outcomes(api, story)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, help="a folder that holds cases/feedback.jsonl")
    parser.add_argument("--stories", nargs="*", type=Path, default=sorted(Path("corpus/feedback").glob("*.jsonl")))
    parser.add_argument("--verbose", action="store_true", help="print each answer that went the wrong way")
    options = parser.parse_args()
    columns = (*WANTED, *UNWANTED)
    print(f"| Stories | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for file in [*options.stories, *([options.data / "cases/feedback.jsonl"] if options.data else [])]:
        rows = measure(file)
        totals, hits = Counter(name for name, _, _ in rows), Counter(name for name, counted, _ in rows if counted)
        print(f"| {file.stem} | {' | '.join(f'{hits[name]}/{totals[name]}' for name in columns)} |", flush=True)
        for name, counted, text in rows:
            if options.verbose and counted != (name in WANTED):
                print(f"  {name}={counted}: {text}")


if __name__ == "__main__":
    main()
