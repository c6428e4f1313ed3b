"""How much of a claim's wording the context holds, and how close together."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from verification.grounding.alignment import Alignment, Match
from verification.parsing.claims import Claim
from verification.text.keys import keys, length_in_tokens, units, weight
from verification.text.languages import every_pattern
from verification.text.words import stem

_NAME = re.compile(r"(?<=[\w,] )[A-Z][A-Za-z]+")


def _runs(sequence: Sequence[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(sequence[start:] for start in range(size)), strict=False)


class Overlap:
    def __init__(self, alignment: Alignment, user: str) -> None:
        self._alignment = alignment
        self._user = keys(user)
        sequence = [unit for placed in alignment.lines for unit in units(placed.line.text)]
        self._runs = {size: set(_runs(sequence, size)) for size in (1, 2, 4)}
        cells = [placed.line.fields[0][1] if len(placed.line.fields) == 1 else "" for placed in alignment.lines]
        self._fields = {value: np.array([cell == value for cell in cells]) for value in ("no", "unknown")}

    def measure(self, claim: Claim) -> dict[str, float]:
        match = self._alignment.match(claim.text)
        return {
            "tokens": length_in_tokens(claim.text),
            "foreign": self._alignment.foreign_share(claim.text),
            "introduces": claim.text.endswith(":"),
            **self._cover(match),
            **self._missing(claim, match),
            **self._order(claim),
            **self._stance(claim, match),
        }

    def _cover(self, match: Match) -> dict[str, float]:
        """The share held by the best line, the best two, the best three, and all."""
        found = {"cover": float(match.weights @ match.held.max(axis=1))}
        covered = np.zeros(len(match.keys), dtype=np.float32)
        for count in (1, 2, 3):
            best = np.argmax(match.weights @ np.maximum(match.held - covered[:, None], 0))
            covered = np.maximum(covered, match.held[:, best])
            found[f"cover_{count}"] = float(match.weights @ covered)
        return {**found, "scatter": found["cover"] - found["cover_2"]}

    def _missing(self, claim: Claim, match: Match) -> dict[str, float]:
        absent = {key for key, held in zip(match.keys, match.held.max(axis=1), strict=True) if not held}
        new = absent - self._user
        return {
            "new_words": sum(map(weight, new)),
            "new_share": sum(map(weight, new)) / (sum(map(weight, match.keys)) or 1),
            "users_words": sum(map(weight, absent - new)),
            "new_numbers": sum(key[0].isdigit() for key in new),
            "new_names": sum(stem(name) in new for name in _NAME.findall(claim.text)),
        }

    def _order(self, claim: Claim) -> dict[str, float]:
        sequence = units(claim.text)
        held = {size: [run in known for run in _runs(sequence, size)] for size, known in self._runs.items()}
        gaps = [len(list(gap)) for known, gap in groupby(held[2]) if not known]
        shares = {f"runs_{size}": sum(found) / len(found) for size, found in held.items() if found}
        return {**shares, "longest_gap": max(gaps, default=0)}

    def _stance(self, claim: Claim, match: Match) -> dict[str, float]:
        """Whether claim and line differ in their denials, and how far the claim rests on false or empty fields."""
        denial = every_pattern("grounding", "denials")
        line = self._alignment.lines[int(match.shares.argmax())].line
        denials = len(denial.findall(claim.text))
        found: dict[str, float] = {"denials": denials, "denials_differ": denials - len(denial.findall(line.text))}
        for value, lines in self._fields.items():
            own = match.held[:, lines].max(axis=1, initial=0) > match.held[:, ~lines].max(axis=1, initial=0)
            found[f"only_in_{value}"] = int(own.sum())
            found[f"best_in_{value}"] = float(match.shares[lines].max(initial=0))
        return found
