"""The reasoning checks alone: what they catch, how often they fire on right answers, and what they cost.

    python -m benchmarks.logic PATH… [--show]

A path is a file of cases (.jsonl), or a file or folder of marked answers (.toml). Each marked answer is tried right,
then with each of its marks wrong.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path
from statistics import median

from verification.answer import Answer, Turn
from verification.checks.reasoned import ReasonedCheck
from verification.checks.registry import CHECKS
from verification.corrections import corrected
from verification.findings import Finding
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.knowledge.rules import RuleBook, shipped_rules
from verification.models.bundle import Models
from verification.tools import Tools
from verification.training.pairs import read_pairs

Case = tuple[Answer, str, str | None]  # The answer, its kind of error ("" if none), and its right text if known.


def cases_in(path: Path) -> Iterator[Case]:
    if path.suffix == ".jsonl":
        for row in map(json.loads, path.read_text(encoding="utf-8").split("\n")[:-1]):
            history = [Turn(**turn) for turn in row.get("history", ())]
            domain = row.get("metadata", {}).get("domain", "general")
            answer = Answer(row["response"], row.get("query", ""), row.get("context", ()), history, domain=domain)
            yield answer, row["kind"] if row.get("label") == "hallucinated" else "", None
        return
    for marked in read_pairs(path if path.is_dir() else path.parent):
        if path.is_dir() or marked.group.startswith(f"{path.stem}/"):
            right = marked.example().answer
            yield right, "", None
            for example in (marked.example([mark]) for mark in range(marked.marks)):
                if not right.context or example.kind in ("arithmetic", "contradiction"):
                    yield example.answer, example.kind, right.response


@cache
def shipped_knowledge(domain: str) -> Knowledge:
    return Knowledge(rules=RuleBook(rule for rule in shipped_rules() if rule.domain in ("general", domain)))


def examine(answer: Answer, knowledge: Knowledge) -> tuple[list[Finding], str | None, float]:
    inquiry = Inquiry(answer, knowledge, Tools(Models(Path()), date(2026, 1, 1)))
    _ = inquiry.all_anchors, inquiry.passages  # Other checks need these too.
    start = time.process_time()
    outcomes = [outcome for check in CHECKS if isinstance(check, ReasonedCheck) for outcome in check.run(inquiry)]
    inquiry.reasoning.trace(inquiry.response)
    spent = time.process_time() - start
    findings = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
    placed = [replace(finding, span=inquiry.response.to_original(finding.span)) for finding in findings[:1]]
    return findings, corrected(answer.response, placed), spent


def report(path: Path, show: bool) -> None:
    count, kinds, caught, times = Counter[str](), Counter[str](), Counter[str](), []
    for answer, kind, right in cases_in(path):
        findings, fixed, spent = examine(answer, shipped_knowledge(answer.domain))
        times.append(spent)
        kinds[kind] += 1
        caught[kind] += bool(findings)
        count["proven"] += not kind and any(finding.proven for finding in findings)
        count["rewritten"] += not kind and any(finding.safe for finding in findings)
        count["fixed"] += bool(right) and fixed == right
        count["misfixed"] += bool(right) and fixed != right and any(finding.safe for finding in findings)
        if show and bool(findings) != bool(kind) and not (kind and answer.context):
            said = [f"{f.check}{'!' * f.proven}: {f.message}" for f in findings]
            print(f"  {kind or 'RIGHT'}: {answer.query[:150]} || {answer.response[:300]} {said}")
    right_answers, alarms = kinds.pop("", 0), caught.pop("", 0)
    print(
        f"{path.name}: caught {caught.total()}/{kinds.total()} ({count['fixed']} corrected exactly, "
        f"{count['misfixed']} rewritten otherwise); false alarms {alarms}/{right_answers} ({count['proven']} proven, "
        f"{count['rewritten']} rewritten); median {1000 * median(times):.2f} ms CPU, worst {1000 * max(times[5:]):.0f}"
    )
    print("  " + ", ".join(f"{kind} {caught[kind]}/{total}" for kind, total in sorted(kinds.items())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    arguments = parser.parse_args()
    for given in arguments.paths:
        report(given, arguments.show)
