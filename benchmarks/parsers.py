"""Does any input make a parser's time grow faster than its length?

    python -m benchmarks.parsers [--characters 4000] [--random 60] [--seed 1]

Each pattern is repeated to a quarter of that length and to all of it. Linear work then takes 4 times the CPU time, and
quadratic work 16 times. It exits 1 if any stage takes over 9 times as long, twice running, and over 30 ms.
"""

import argparse
import gc
import os
import random
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

import django

from tests.engine.fuzzing import ODD, SENTENCES, knowledge_files, mutated

_RUNS = (
    "a",
    "A ",
    "字",
    "1 ",
    "1,",
    "1.",
    "111,",
    "111.",
    "1+",
    "1=",
    "1-",
    "1 mg ",
    "$1 ",
    "1% ",
    "一百",
    "第一条、",
    "《法》",
    "so ",
    "1 mg, ",
)
_MORE = (
    "Article 1, ",
    "[1]",
    "(a)",
    "if ",
    "因为",
    "not ",
    "|a",
    "|-",
    "> ",
    "- ",
    "<doc>",
    "Context:\n",
    "a. ",
    "May 1 ",
)
_STEEP, _NOTICEABLE = 9, 0.03


def stages(knowledge, tools):
    from reviewapp.gateways.passages import split_passages, states_facts
    from verification.answer import Answer
    from verification.checks.registry import CHECKS
    from verification.inquiry import Inquiry

    def timed(text):
        inquiry, seconds = Inquiry(Answer(text), knowledge, tools), {}
        work = {
            "normalising": lambda: inquiry.response,
            "sentences": lambda: inquiry.claims,
            "values": lambda: inquiry.anchors,
            "statements": lambda: inquiry.statements,
            "citations": lambda: inquiry.citations,
            "chains": lambda: inquiry.reasoning.trace(inquiry.response),
            "checks": lambda: [list(check.run(inquiry)) for check in CHECKS if check.applies(inquiry)],
            "passages": lambda: Inquiry(Answer("", context=[text]), knowledge, tools).passages,
            "prompts": lambda: (split_passages(text), states_facts(text)),
        }
        for name, run in work.items():
            start = time.thread_time()
            run()
            seconds[name] = time.thread_time() - start
        return seconds

    return timed


def steep_stages(timed, pattern, characters):
    short, long = (timed((pattern * length)[:length] + "x") for length in (characters // 4, characters))
    steep = {name: (took / max(short[name], 1e-6), took) for name, took in long.items() if took > _NOTICEABLE}
    return {name: found for name, found in steep.items() if found[0] > _STEEP}, sum(long.values())


def prepared(folder):
    os.environ.update(ANCHORWATCH_DATA_DIR=str(folder / "data"), DATABASE_URL="", REDIS_URL="")
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    django.setup()
    from anchors.snapshot import knowledge_for
    from reviewapp.curation.importing.service import import_paths
    from reviewapp.database import prepare_database
    from reviewapp.pipeline.checking import loaded_models
    from verification.tools import Tools

    prepare_database()
    import_paths(knowledge_files(folder), "medical", None)
    return stages(knowledge_for("medical"), Tools(loaded_models(), date(2026, 6, 1)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--characters", type=int, default=4000)
    parser.add_argument("--random", type=int, default=60, help="patterns cut from mutated sentences")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    cuts = [mutated(chance)[chance.randrange(30) :][: chance.randint(2, 24)] for _ in range(options.random)]
    run_on = [sentence[:-1] + ", " for sentence in SENTENCES]
    patterns = dict.fromkeys(filter(None, [*(odd[:1] for odd in ODD), *_RUNS, *_MORE, *SENTENCES, *run_on, *cuts]))
    with tempfile.TemporaryDirectory() as folder:
        timed, totals, faults = prepared(Path(folder)), {}, 0
        timed(" ".join(SENTENCES))
        gc.freeze()
        for pattern in patterns:
            steep, totals[pattern] = steep_stages(timed, pattern, options.characters)
            again = steep_stages(timed, pattern, options.characters)[0] if steep else {}
            for name in steep.keys() & again.keys():
                faults += 1
                print(
                    f"{name}: {again[name][0]:.0f} times as long, {again[name][1]:.2f} s: {pattern!r:.60}", flush=True
                )
    slowest = max(totals, key=totals.get)
    print(f"{len(patterns)} patterns, {faults} super-linear. The slowest took {totals[slowest]:.2f} s: {slowest!r:.60}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
