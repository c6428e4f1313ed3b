"""The time to match a query against the dictionary, and to check an answer against the facts, as both grow.

    python -m benchmarks.terms

Exits 1 unless a query takes under 0.4 ms with 100,000 terms, and neither time doubles with ten times the knowledge.
"""

import gc
import random
import string
import sys
import time
from collections.abc import Callable, Sequence
from datetime import date
from statistics import median

from verification.anchoring.anchors import find_terms
from verification.answer import Answer
from verification.checks.facts import FactsCheck
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.knowledge.dictionary import Dictionary
from verification.knowledge.facts import FactIndex
from verification.knowledge.records import Fact, Term
from verification.models.bundle import Models
from verification.models.store import default_folder
from verification.text.normalise import normalise
from verification.tools import Tools

SIZES, TRIALS, BAR_MS, MOST_GROWTH = (10_000, 100_000), 400, 0.4, 2.0
_HAN = [chr(code) for code in range(0x4E00, 0x5A00)]
_QUERIES = (
    "我母亲今年七十岁，一直在吃{0}，请问它的半衰期是多久，能不能和别的药一起吃？",
    "My mother is seventy and has been taking {0} for a while. What is its half-life, and is it safe with food?",
)
_ANSWERS = ("{0}的半衰期为12小时。", "The half-life of {0} is 12 hours.")


def _name(number: int, dice: random.Random) -> str:
    letters = dice.choices(string.ascii_lowercase, k=10) if number % 2 else dice.choices(_HAN, k=dice.randint(3, 6))
    return "".join(letters).capitalize()


def _median_ms(work: Callable[[int], bool], trials: Sequence[int]) -> float:
    """`work` says whether it found what was planted, so that a fast miss cannot pass."""
    times = []
    for number in trials:
        start = time.process_time()
        found = work(number)
        times.append(1000 * (time.process_time() - start))
        if not found:
            sys.exit(f"Term {number} was not found.")
    return median(times)


def measure(size: int, tools: Tools) -> tuple[float, float]:
    dice = random.Random(size)
    names = [_name(number, dice) for number in range(size)]
    attributes = ("半衰期", "half-life")
    knowledge = Knowledge(
        Dictionary(Term(name, "drug") for name in names),
        FactIndex(Fact(name, attributes[n % 2], "18", "h", source="Label") for n, name in enumerate(names)),
    )
    gc.collect()

    def match(number: int) -> bool:
        query = normalise(_QUERIES[number % 2].format(names[number])).normal
        return any(anchor.normal == names[number] for anchor in find_terms(query, knowledge, tools.as_of))

    def check(number: int) -> bool:
        answer = Answer(_ANSWERS[number % 2].format(names[number]))
        return bool(list(FactsCheck().run(Inquiry(answer, knowledge, tools))))

    trials = dice.sample(range(size), TRIALS)
    return _median_ms(match, trials), _median_ms(check, trials)


if __name__ == "__main__":
    shared = Tools(Models(default_folder()), date(2026, 1, 1))
    small, large = results = [measure(size, shared) for size in SIZES]
    for size, (matching, checking) in zip(SIZES, results, strict=True):
        print(f"{size:,} terms and facts: query {matching:.3f} ms, fact check {checking:.2f} ms (median CPU time)")
    flat = all(after < MOST_GROWTH * before for before, after in zip(small, large, strict=True))
    sys.exit(not (large[0] < BAR_MS and flat))
