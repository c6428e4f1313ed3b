"""Fit the weights by which binding ranks the context's values.

In a right answer a figure restates the source that it equals, or none. So right answers label their own links.
"""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

import numpy as np

from verification.binding.figures import are_alike
from verification.binding.records import Standing, ValueRecord
from verification.binding.traits import WEIGHTS_FILE, Role, Traits
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.models.bundle import Models
from verification.models.store import default_folder
from verification.parsing.comparing import Agreement
from verification.tools import Tools
from verification.training.examples import Part
from verification.training.pairs import read_pairs

_STEPS, _PACE, _SHRINKAGE = 25, 0.8, 3.0
_Choice = tuple[np.ndarray, np.ndarray]  # The traits of each link, and which are right. The first stands for none.


def _records(folder: Path) -> Iterator[ValueRecord]:
    knowledge, tools = Knowledge(), Tools(Models(default_folder()), date(2026, 1, 1))
    for example in (marked.example() for marked in read_pairs(folder)):
        if example.part is Part.READER:
            for claim in Inquiry(example.answer, knowledge, tools).bindings.values():
                yield from (value for value in claim.values if value.standing not in (Standing.QUERY, Standing.DENIED))


def _choice(record: ValueRecord) -> _Choice:
    """A source that is a candidate only because its figure is equal would give the answer away."""
    mine = Role(record.statement, record.links[0].scope)
    links = [link for link in record.links if are_alike(mine, link.source.role)]
    right = [link.comparison.agreement is Agreement.AGREES for link in links]
    return np.array([[0.0] * len(Traits._fields), *(link.traits for link in links)]), np.array([not any(right), *right])


def fit(choices: list[_Choice]) -> np.ndarray:
    """Newton's method on the likelihood of the right links, under a softmax over each figure's links."""
    traits, right = (np.concatenate(column) for column in zip(*choices, strict=True))
    owner = np.repeat(np.arange(len(choices)), [len(labels) for _, labels in choices])
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    weights, prior = np.zeros(traits.shape[1]), _SHRINKAGE * np.eye(traits.shape[1])
    for _ in range(_STEPS):
        odds = np.exp(traits @ weights)
        chances, wanted = (part / np.bincount(owner, part)[owner] for part in (odds, odds * right))
        weighted = traits * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ traits - means.T @ means + prior
        weights += _PACE * np.linalg.solve(curvature, traits.T @ (wanted - chances) - prior @ weights)
    return weights


def train_links(pairs: Path) -> None:
    fitted = fit([_choice(record) for record in _records(pairs) if record.links])
    rows = (f"{name} = {weight:.2f}\n" for name, weight in zip(Traits._fields, fitted, strict=True))
    WEIGHTS_FILE.write_text("".join(["# Written by verification.training.links.\n", *rows]), encoding="utf-8")
