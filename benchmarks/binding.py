"""What exact comparison with the context proves by itself, how often it is wrong, and what it costs.

    python -m benchmarks.binding PATH… [--part reader|scorer|test] [--every N] [--right-only] [--show]

A path is a folder of marked answers, each tried right and with each mark wrong, or a file of cases (.jsonl).
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import islice
from pathlib import Path
from statistics import mean

from verification.answer import Answer
from verification.binding.features import binding_features
from verification.checks.context import ContextCheck
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.models.bundle import Models
from verification.models.store import default_folder
from verification.tools import Tools
from verification.training.examples import Part, part_of
from verification.training.pairs import read_pairs

RIGHT = "right"
_WARMING_UP = 20  # Answers. The first compile each language's patterns.


def cases_in(path: Path, part: Part, every: int) -> Iterator[tuple[Answer, str]]:
    if path.is_dir():
        chosen = (marked for marked in read_pairs(path) if part_of("pairs", marked.group) is part)
        for marked in islice(chosen, 0, None, every):
            yield marked.example().answer, RIGHT
            yield from ((wrong.answer, wrong.kind) for wrong in (marked.example([n]) for n in range(marked.marks)))
    else:
        for row in map(json.loads, path.read_text(encoding="utf-8").strip().split("\n")[::every]):
            answer = Answer(row["response"], row.get("query", ""), row["context"])
            yield answer, RIGHT if row["label"] == "faithful" else "wrong"


def report(name: str, cases: Iterator[tuple[Answer, str]], *, show: bool) -> None:
    knowledge, tools = Knowledge(), Tools(Models(default_folder()), date(2026, 1, 1))
    tried, proven, rewritten, times = Counter[str](), Counter[str](), 0, []
    for answer, kind in cases:
        inquiry = Inquiry(answer, knowledge, tools)
        _ = inquiry.statements, inquiry.query_statements, inquiry.alignment  # Other checks need these too.
        start = time.process_time()
        findings = list(ContextCheck().run(inquiry))
        for record in inquiry.bindings.values():
            binding_features(record)
        times.append(time.process_time() - start)
        tried[kind] += 1
        proven[kind] += bool(findings)
        for finding in findings if kind == RIGHT else ():
            rewritten += finding.safe
            if show:
                claim = next(claim for claim in inquiry.claims if claim.span.overlaps(finding.span))
                print(f"  {claim.text} || {finding.message} || {finding.evidence[0].quote}")
    right, alarms = tried.pop(RIGHT, 0), proven.pop(RIGHT, 0)
    print(
        f"{name}: proven {proven.total()}/{tried.total()}; on right answers {alarms}/{right} ({rewritten} rewritten); "
        f"mean {1000 * mean(times[_WARMING_UP:] or times):.1f} ms CPU"
    )
    print("  " + ", ".join(f"{kind} {proven[kind]}/{total}" for kind, total in sorted(tried.items())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--part", type=Part, default=Part.TEST, help="of the marked answers")
    parser.add_argument("--every", type=int, default=1, help="try one answer in so many")
    parser.add_argument("--right-only", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each finding on a right answer")
    arguments = parser.parse_args()
    for given in arguments.paths:
        found = cases_in(given, arguments.part, arguments.every)
        report(
            given.name, (case for case in found if case[1] == RIGHT or not arguments.right_only), show=arguments.show
        )
