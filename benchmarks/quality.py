"""How often the local quality scores fall under 3 on the project's own answers, as written and once spoiled.

python -m benchmarks.quality [--cases 400]
"""

import argparse
import random
import time
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from verification.models.bundle import Models
from verification.models.store import default_folder
from verification.quality.relevance import relevance
from verification.quality.scores import ACCEPTABLE
from verification.quality.similarity import similarity
from verification.text.keys import is_chinese
from verification.tools import Tools
from verification.training.pairs import read_pairs


def report(label, measure, answers):
    start = time.process_time()
    scores = [measure(answer) for answer in answers]
    ms = 1000 * (time.process_time() - start) / len(answers)
    low = sum(score is not None and round(score, 1) < ACCEPTABLE for score in scores) / len(scores)
    print(f"{label}: {low:.1%} under 3, {scores.count(None) / len(scores):.1%} not evaluated, {ms:.1f} ms of CPU each")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=400)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    draw, tools = random.Random(options.seed), Tools(Models(default_folder()), date(2026, 1, 1))
    tools.models.embedder.embed(["Ready."])
    written = [marked for marked in read_pairs(Path(__file__).parent.parent / "corpus/pairs") if marked.marks]
    chosen = draw.sample(written, options.cases)
    answers = [marked.example().answer for marked in chosen]

    def another(answer):
        alike = [other for other in answers if is_chinese(other.response) == is_chinese(answer.response)]
        return draw.choice([other for other in alike if other.context != answer.context])

    on_topic, alike = partial(relevance, tools=tools, supported=True), partial(similarity, tools=tools)
    report("relevance, own query", on_topic, answers)
    report("relevance, another query", on_topic, [replace(a, query=another(a).query) for a in answers])
    changed = [replace(m.example([0]).answer, ground_truth=m.example().answer.response) for m in chosen[::4]]
    report("similarity, one thing changed", alike, changed)
    report("similarity, another answer", alike, [replace(a, ground_truth=another(a).response) for a in answers[::4]])


if __name__ == "__main__":
    main()
