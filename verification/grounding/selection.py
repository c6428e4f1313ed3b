"""The few lines of the context that the reader needs for some claims, within its budget."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from verification.grounding.alignment import Alignment, Placed

_REPEATED = 0.25  # What a key is worth once a chosen line holds it: rival rows and tiers must be seen too.
_QUERY, _NEIGHBOUR, _MEANING = 0.15, 0.04, 0.6
_USUAL_LINE = 25


def select_lines(alignment: Alignment, claims: Sequence[str], query: str, budget: int) -> list[int]:
    """Greedy cover: each step takes the line that explains most of what the chosen lines leave unexplained."""
    tokens = alignment.tokens
    if tokens.sum() <= budget:
        return list(range(len(tokens)))
    matches = [alignment.match(claim) for claim in claims]
    appeal = _QUERY * alignment.match(query).shares + 1e-4
    for claim in filter(alignment.is_foreign, claims):
        appeal += _MEANING * alignment.closeness(claim) ** 2
    held = np.concatenate([match.held for match in matches])
    weights = np.concatenate([match.weights for match in matches])
    covered = np.zeros(len(weights), dtype=np.float32)
    chosen: list[int] = []
    open_lines = tokens <= budget
    while open_lines.any():
        gain = (weights * (1 - (1 - _REPEATED) * covered)) @ held + appeal
        best = int(np.argmax(np.where(open_lines, gain / np.sqrt(tokens + _USUAL_LINE), -1)))
        chosen.append(best)
        covered = np.maximum(covered, held[:, best])
        appeal[max(0, best - 1) : best + 2] += _NEIGHBOUR
        budget -= int(tokens[best])
        open_lines[best] = False
        open_lines &= tokens <= budget
    return sorted(chosen)


def render_lines(alignment: Alignment, chosen: Sequence[int]) -> str:
    """In their own order, with each title, heading and JSON path said once."""
    by_passage = groupby((alignment.lines[index] for index in chosen), lambda placed: placed.passage.number)
    return " || ".join(_render_passage(members) for _, members in by_passage)


def _render_passage(members: Iterable[Placed]) -> str:
    text = ""
    for parent, siblings in groupby(members, lambda placed: placed.line.parent):
        inner = ""
        for placed in siblings:
            for heading in (placed.passage.title, placed.line.lead):
                if heading not in text + inner + placed.line.text:
                    inner += f"{heading[-80:]}: "
            inner += placed.line.text.removeprefix(parent).lstrip() + ("; " if placed.line.fields else " ")
        text += f"{parent} ({inner.rstrip('; ')}) " if parent else inner
    return text.strip()
