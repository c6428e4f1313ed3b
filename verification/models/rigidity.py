"""Tells a phrase that picks out one thing (北京协和医院) from one that could mean several (协和医院)."""

import math
import re
import zlib
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import rjieba

from verification.text.gazetteer import head_kinds, heads, place_names

WEIGHTS = Path(__file__).with_name("weights") / "rigidity.npy"
SLOTS = 1 << 14
_PART = re.compile(r"\d+|[^\W\d一-鿿]+|[一-鿿]")
_PLACE, _YEAR = "PLACE", "YEAR"


def slots(phrase: str) -> list[int]:
    """Places and years count as such and not by name, so that what is learnt of one holds for all."""
    general = re.sub(r"(?<!\d)(?:19|20)\d\d(?!\d)", f" {_YEAR} ", place_names().sub(f" {_PLACE} ", phrase))
    parts = ["0" if part.isdigit() else part for part in _PART.findall(general)]
    kind = next((head_kinds()[head] for head in heads().findall(phrase)), "none")
    script = "spelled" if phrase.isascii() else "han"
    shape = [f"{_PLACE in parts} {script}", f"{_YEAR in parts} year", f"{min(len(parts), 9)} {script}"]
    shape += [f"{trait} {kind}" for trait in (script, shape[0])]
    if script == "han":
        (_, first), *rest = rjieba.tag(phrase)  # The tagger knows many more towns and names than the gazetteer does.
        shape += [f"opens {first}", f"opens {first} {bool(rest)} {kind}"]
    shape += ["lower"] * (script == "spelled" and phrase[:1].islower())
    grams = [*parts, *map(" ".join, pairwise(["^", *parts, "$"]))]
    return sorted({zlib.crc32(feature.encode()) % SLOTS for feature in ("", *grams, *(f"#{s}" for s in shape))})


@cache
def _weights() -> np.ndarray:
    return np.asarray(np.load(WEIGHTS), dtype=np.float32)


@lru_cache(maxsize=4096)
def chance_rigid(phrase: str) -> float:
    return round(1 / (1 + math.exp(-float(_weights()[slots(phrase)].sum()))), 3)
