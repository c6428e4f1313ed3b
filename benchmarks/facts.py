"""Answers with no context against a fact table: errors caught, errors corrected exactly, and false alarms.

    python -m benchmarks.facts FOLDER… [--cases CASES.jsonl] [--show]

A folder holds terms.csv, facts.csv and, unless --cases is given, cases.toml.
"""

import argparse
import csv
import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from verification.answer import Answer
from verification.corrections import corrected
from verification.engine import assess
from verification.knowledge.base import Knowledge
from verification.knowledge.dictionary import Dictionary
from verification.knowledge.facts import FactIndex
from verification.knowledge.plain import from_plain
from verification.knowledge.records import Fact, Term
from verification.knowledge.rules import RuleBook, shipped_rules
from verification.models.bundle import Models
from verification.models.store import default_folder
from verification.tools import Tools

_MARK = re.compile(r"\{\{(.*?)=>(.*?)\}\}")
DAY = date(2026, 6, 1)


class Case(NamedTuple):
    answer: Answer
    wrong: bool
    fixed: str | None = None  # The right text, where one fix is right.


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()):
        yield {key: cell.split("|") if key.endswith("aliases") else cell for key, cell in row.items() if cell}


def knowledge_in(folder: Path) -> Knowledge:
    terms = Dictionary(from_plain(Term, row) for row in _rows(folder / "terms.csv"))
    facts = FactIndex(from_plain(Fact, row) for row in _rows(folder / "facts.csv"))
    return Knowledge(terms, facts, RuleBook(shipped_rules()))


def marked_cases(path: Path) -> Iterator[Case]:
    """A pair gives a right answer and a wrong one. It has one right fix unless it is listed under `unfixable`."""
    lists = tomllib.loads(path.read_text(encoding="utf-8"))
    for name in ("pairs", "unfixable"):
        for query, marked in lists.get(name, ()):
            right = _MARK.sub(r"\1", marked)
            yield Case(Answer(right, query), False)
            yield Case(Answer(_MARK.sub(r"\2", marked), query), True, right if name == "pairs" else None)
    for name in ("wrong", "right"):
        yield from (Case(Answer(response, query), name == "wrong") for query, response in lists.get(name, ()))


def labelled_cases(path: Path) -> Iterator[Case]:
    for row in map(json.loads, path.read_text(encoding="utf-8").strip().split("\n")):
        text, spans = row["response"], sorted(row["spans"], key=lambda span: -span["start"])
        fixable = bool(spans) and all("right" in span for span in spans)
        for span in spans if fixable else ():
            text = text[: span["start"]] + span["right"] + text[span["end"] :]
        yield Case(Answer(row["response"], row["query"]), row["label"] == "hallucinated", text if fixable else None)


def tally(cases: Iterator[Case], knowledge: Knowledge, tools: Tools, *, show: bool = False) -> Counter[str]:
    count = Counter[str]()
    for answer, wrong, fixed in cases:
        assessment = assess(answer, knowledge, tools)
        errors = [finding for finding in assessment.findings if finding.verdict.is_error]
        suggested = corrected(answer.response, errors)
        count["wrong" if wrong else "right"] += 1
        count["caught" if wrong else "alarms"] += bool(errors)
        count["rewritten"] += assessment.corrections_hold and not wrong
        count["fixable"] += fixed is not None
        count["fixed"] += fixed is not None and suggested == fixed
        if show and (bool(errors) != wrong or (fixed and suggested != fixed)):
            label = "ALARM" if not wrong else "UNFIXED" if errors else "MISSED"
            found = [f"{f.check}{'!' * f.proven} {f.message}" for f in errors if not wrong] or suggested or ""
            print(f"  {label} {answer.query} || {answer.response} || {found}")
    return count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--show", action="store_true", help="print each miss, false alarm and inexact correction")
    arguments, tools = parser.parse_args(), Tools(Models(default_folder()), DAY)
    for folder in arguments.folders:
        cases = labelled_cases(arguments.cases) if arguments.cases else marked_cases(folder / "cases.toml")
        print(
            "{name}: caught {caught}/{wrong}, corrected exactly {fixed}/{fixable}, false alarms {alarms}/{right}, "
            "right answers rewritten {rewritten}".format(
                name=folder.name, **tally(cases, knowledge_in(folder), tools, show=arguments.show)
            )
        )
