"""How well the name classifier tells rigid from vague, on phrases that it was not trained on."""

import argparse
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support

from verification.models.rigidity import chance_rigid
from verification.training.rigidity import read_phrases

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, default=Path("corpus/names/held-out.txt"))
    phrases, labels = zip(*read_phrases(parser.parse_args().path), strict=True)
    for least in (0.5, 0.95):
        called = [chance_rigid(phrase) >= least for phrase in phrases]
        precision, recall, f1, _ = precision_recall_fscore_support(labels, called, average="binary")
        print(
            f"{len(phrases)} phrases, rigid from {least}: F1 {f1:.3f}, precision {precision:.3f}, recall {recall:.3f}"
        )
