"""Accuracy against retrieved passages, on cases that trained nothing, and time over HTTP beside an encoder's.

    python -m benchmarks.grounding DATA [--only accuracy|speed] [--sets chat ragtruth …] [--limit 150]

DATA holds cases/, training/ and tools/{score,baselines}.py.
"""

import argparse
import json
import runpy
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.service.load import Load
from tests.installs import Install
from verification.training.examples import Part, part_of
from verification.training.public import FILES, group_of

SETS = {
    "chat": "cases/chat.jsonl",
    **{name: FILES[name] for name in ("ragtruth", "citecheck", "summedits")},
    "begin_wow": "training/begin_wow.jsonl",
    "field_reports": "cases/field_reports.jsonl",
}
FIGURES = ("cases", "caught", "false_alarms", "f1", "balanced_accuracy", "auc", "span_f1", "right_answers_rewritten")
MOST_CASES = 700
FLAGGED = ("unsupported", "contradicted")


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def write(cases, path):
    path.write_text("".join(json.dumps(case) + "\n" for case in cases))
    return path


def held_out(data, name, most):
    """Evenly spread over the sources that no model was fitted on."""
    cases = [c for c in read(data / SETS[name]) if name not in FILES or part_of(name, group_of(c)) is Part.TEST]
    return [cases[index * len(cases) // most] for index in range(most)] if len(cases) > most else cases


def proven_only(result):
    findings = [finding for finding in result["findings"] if finding["proven"] and finding["verdict"] in FLAGGED]
    return {**result, "verdict": "contradicted" if findings else "unverified", "findings": findings}


def mean_ms_by_check(results):
    total = Counter()
    for result in results:
        total.update(next(step["check_ms"] for step in result["audit_log"] if "check_ms" in step))
    return ", ".join(f"{check} {ms / len(results):.1f}" for check, ms in total.most_common(5))


def report_accuracy(install, data, name):
    score, cases = runpy.run_path(str(data / "tools/score.py"))["score"], held_out(data, name, MOST_CASES)
    out = install.folder / "results.jsonl"
    checking = install.start("check", str(write(cases, install.folder / "cases.jsonl")), "--out", str(out))
    if checking.wait():
        sys.exit(checking.log.read_text())
    results = read(out)
    whole, proven = score(cases, results), score(cases, list(map(proven_only, results)))
    print(f"{name}:", ", ".join(f"{figure} {whole[figure]}" for figure in FIGURES))
    print(f"  proven findings alone: caught {proven['caught']}, false_alarms {proven['false_alarms']}")
    print("  flagged:", ", ".join(f"{kind} {share}" for kind, share in whole["flagged_by_kind"].items()))
    print("  mean ms:", mean_ms_by_check(results))
    for case, result in zip(cases, results, strict=True):
        if case.get("expect", result["verdict"]) != result["verdict"]:
            print(f"  {case['id']} is {result['verdict']}, not {case['expect']}")


def report_speed(install, data, name, limit):
    cases = held_out(data, name, limit)
    baseline = [sys.executable, data / "tools/baselines.py", "encoder", write(cases, install.folder / "cases.jsonl")]
    encoder = json.loads(subprocess.run(baseline, capture_output=True, check=True).stdout.splitlines()[-1])
    key, server = install.last_line("key", "create", name), install.serve()
    served = Load(server.port, key, [server]).send([json.dumps(case).encode() for case in cases], 1)
    server.terminate()
    server.wait()
    times = served.milliseconds
    mean, p95 = statistics.mean(times), statistics.quantiles(times, n=20)[-1]
    print(
        f"{name}, {len(cases)} answers over HTTP: mean {mean:.0f} ms against {encoder['mean_ms']:.0f} "
        f"({encoder['mean_ms'] / mean:.1f}×), P95 {p95:.0f} ms against {encoder['p95_ms']:.0f} "
        f"({encoder['p95_ms'] / p95:.1f}×), {sum(bool(result['incomplete']) for result in served.results)} incomplete"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", choices=("accuracy", "speed"))
    parser.add_argument("--sets", choices=SETS, nargs="+", default=list(SETS))
    parser.add_argument("--limit", type=int, default=150, help="answers to time in each set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as install:
        for name in options.sets:
            if options.only != "speed":
                report_accuracy(install, options.data, name)
            if options.only != "accuracy" and name in ("chat", "ragtruth"):
                report_speed(install, options.data, name, options.limit)


if __name__ == "__main__":
    main()
