"""Import each set's documents into an empty data folder, check its cases, and time the library of statutes.

    python -m benchmarks.library DATA [statutes] [pdf_citations] [documents]

DATA holds cases/ and knowledge/. With no set named, all three run.
"""

import argparse
import json
import resource
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.installs import Install, family_of

SETS = {
    "pdf_citations": ("legal", ["pdf"]),
    "documents": ("general", ["documents"]),
    "statutes": ("legal", ["prc_statutes.zip", "prc_repealed.csv"]),
}


def is_flagged(item):
    return item["verdict"] in ("contradicted", "unsupported")


def edited(text, edits, key):
    for edit in sorted(edits, key=lambda edit: -edit["start"]):
        text = text[: edit["start"]] + edit[key] + text[edit["end"] :]
    return "".join(text.split())


def is_corrected(case, result):
    offered = [finding for finding in result["findings"] if is_flagged(finding) and finding["correction"]]
    return edited(case["response"], offered, "correction") == edited(case["response"], case["spans"], "right")


def accuracy(pairs):
    wrong, right = ([p for p in pairs if p[0]["label"] == label] for label in ("hallucinated", "faithful"))
    fixable = [(c, r) for c, r in wrong if c["spans"] and all("right" in span for span in c["spans"])]
    missed = Counter(case["kind"] for case, result in wrong if not is_flagged(result))
    alarms = Counter(case["kind"] for case, result in right if is_flagged(result))
    yield f"caught {len(wrong) - missed.total()} of {len(wrong)}; missed by kind: {dict(missed)}"
    yield f"false alarms {alarms.total()} of {len(right)}; by kind: {dict(alarms)}"
    yield f"corrected exactly {sum(is_corrected(*pair) for pair in fixable)} of {len(fixable)} fixable"
    yield f"right answers rewritten {sum(result['action'] == 'correct' for _, result in right)}"
    times = [sum(step["ms"] for step in result["audit_log"]) for _, result in pairs]
    yield f"a case's first check takes {statistics.median(times):.1f} ms at the median"


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(install, data, name):
    domain, files = SETS[name]
    start, cpu = time.perf_counter(), cpu_seconds()
    install.last_line("import", *(str(data / "knowledge" / file) for file in files), "--domain", domain)
    yield f"imported in {time.perf_counter() - start:.1f} s ({cpu_seconds() - cpu:.1f} s of CPU)"
    cases, out = data / "cases" / f"{name}.jsonl", install.folder / "results.jsonl"
    checked = install.run("check", str(cases), "--out", str(out))
    assert checked.returncode == 0, checked.stderr
    rows = ([json.loads(line) for line in path.read_bytes().splitlines() if line] for path in (cases, out))
    yield from accuracy(list(zip(*rows, strict=True)))
    if name == "statutes":
        start = time.perf_counter()
        server = install.serve()
        yield f"serve is ready in {time.perf_counter() - start:.1f} s"
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**10
        serving = max(process.memory_info().rss for process in family_of(server)) / 2**20
        yield f"largest process: {peak:.0f} MB at its peak in import or check, {serving:.0f} MB in serve"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", choices=SETS)
    options = parser.parse_args()
    for name in options.sets or SETS:
        print(name)
        with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as install:
            for line in measure(install, options.data.resolve(), name):
                print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
