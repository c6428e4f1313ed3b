"""How often the chain parser finds a sentence's one chain, with each part in its place.

A line of the file is a kind (causal, citation, numeric, metaphor or none), a colon, and a text in which
[P premises], the [C conclusion] and [X concessions] are marked.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from verification.answer import Answer
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.models.bundle import Models
from verification.reasoning.chains import Chain, ChainKind, Standing
from verification.text.normalise import fold
from verification.tools import Tools

_MARK = re.compile(r"\[([PCX]) ?([^]]+)\]")


def is_parsed_rightly(kind: str, marked: str) -> bool:
    inquiry = Inquiry(Answer(_MARK.sub(r"\2", marked)), Knowledge(), Tools(Models(Path()), date(2026, 1, 1)))
    chains = inquiry.reasoning.chains
    if kind == "none":
        return not chains
    if kind == "metaphor":
        return all(chain.standing is Standing.METAPHOR for chain in chains)
    found = [chain for chain in chains if chain.kind is ChainKind(kind) and chain.standing is not Standing.METAPHOR]
    return len(found) == 1 and _has_parts(found[0], _MARK.findall(fold(marked)), inquiry.response.normal)


def _has_parts(chain: Chain, parts: Sequence[tuple[str, str]], text: str) -> bool:
    spans = {"P": chain.premises, "X": chain.concessions, "C": [chain.conclusion] if chain.conclusion else []}
    words = {role: [span.of(text) for span in spans[role]] for role in spans}
    in_place = all(any(part in found for found in words[role]) for role, part in parts)
    return in_place and not any(part in found for role, part in parts if role != "P" for found in words["P"])


def read_lines(path: Path) -> list[tuple[str, str]]:
    return [(kind, text) for kind, _, text in (line.partition(": ") for line in path.read_text("utf-8").splitlines())]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, default=Path("corpus/chains/held-out.txt"))
    lines = read_lines(parser.parse_args().path)
    missed = [line for line in lines if not is_parsed_rightly(*line)]
    for line in missed:
        print("missed", *line)
    totals, misses = Counter(kind for kind, _ in lines), Counter(kind for kind, _ in missed)
    print(f"accuracy {1 - len(missed) / len(lines):.1%} of {len(lines)}")
    print(", ".join(f"{kind} {total - misses[kind]}/{total}" for kind, total in totals.items()))
