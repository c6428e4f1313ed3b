"""Public labelled sets, in the format that `anchorwatch check` reads."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Indel

from verification.answer import Answer
from verification.text.spans import Span
from verification.training.examples import Error, Example

FILES = {
    "ragtruth": "cases/ragtruth.jsonl",
    "citecheck": "cases/citecheck.jsonl",
    "summedits": "cases/summedits.jsonl",
    "factcg": "training/factcg_doc.jsonl",
}


def group_of(case: dict[str, Any]) -> str:
    return case.get("group") or str(case["context"])[:80]


def read_cases(collection: str, path: Path) -> Iterator[Example]:
    with path.open(encoding="utf-8") as lines:
        for case in map(json.loads, lines):
            answer = Answer(case["response"], case["query"], tuple(case["context"]))
            errors = tuple(Error(Span(span["start"], span["end"])) for span in case["spans"])
            yield Example(collection, group_of(case), answer, case["label"] == "hallucinated", errors, case["kind"])


def read_public(folder: Path, collection: str) -> list[Example]:
    examples = list(read_cases(collection, folder / FILES[collection]))
    return _with_edits_located(examples) if collection == "summedits" else examples


def _with_edits_located(examples: list[Example]) -> list[Example]:
    """SummEdits gives no spans, but each summary is an edit of one that its right versions stay close to."""
    right: dict[str, list[str]] = defaultdict(list)
    for example in examples:
        if not example.wrong:
            right[example.group].append(example.answer.response)
    return [replace(e, errors=_edits(e.answer.response, right[e.group])) if e.wrong else e for e in examples]


def _edits(summary: str, right_versions: list[str]) -> tuple[Error, ...]:
    """The words that no right version has in the same place."""
    found = list(re.finditer(r"\w+", summary))
    changed = set(range(len(found))) if right_versions else set()
    for version in right_versions:
        for block in Indel.editops([word[0] for word in found], re.findall(r"\w+", version)).as_matching_blocks():
            changed -= set(range(block.a, block.a + block.size))
    return tuple(Error(Span(*found[index].span())) for index in sorted(changed))
