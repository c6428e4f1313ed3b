"""Rebuilds the weights in verification/models/weights. Run it from the repository's root."""

import argparse
import logging
from pathlib import Path

from verification.models.bundle import Models
from verification.models.reader import ADAPTERS
from verification.models.store import default_folder
from verification.training.chatter import train_chatter
from verification.training.links import train_links
from verification.training.reader import USUAL_LESSONS, tune_reader
from verification.training.rigidity import train_rigidity
from verification.training.scorer import train_scorer


def main() -> None:
    steps = ("rigidity", "chatter", "links", "reader", "scorer")
    parser = argparse.ArgumentParser(prog="python -m verification.training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds cases/ and training/")
    parser.add_argument("--only", choices=steps, nargs="+", default=steps)
    parser.add_argument("--lessons", type=int, default=USUAL_LESSONS, help="windows of text that tune the reader")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("verification").setLevel(logging.INFO)
    models, corpus = Models(default_folder()), Path("corpus")
    if "rigidity" in arguments.only:
        train_rigidity(corpus)
    if "chatter" in arguments.only:
        train_chatter(corpus, models.embedder)
    if "links" in arguments.only:
        train_links(corpus / "pairs")
    if "reader" in arguments.only:
        tune_reader(arguments.data, corpus, models.embedder, arguments.lessons, ADAPTERS)
    if "scorer" in arguments.only:
        train_scorer(arguments.data, corpus / "pairs", models)


if __name__ == "__main__":
    main()
