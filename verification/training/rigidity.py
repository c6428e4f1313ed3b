from pathlib import Path

import numpy as np
from scipy.sparse import lil_matrix
from sklearn.linear_model import LogisticRegression

from verification.models.rigidity import SLOTS, WEIGHTS, slots


def read_phrases(path: Path) -> list[tuple[str, bool]]:
    """Each line is `rigid:` or `vague:`, then phrases parted by `|`."""
    lines = (line.partition(":") for line in path.read_text(encoding="utf-8").splitlines())
    return [(phrase.strip(), label == "rigid") for label, _, phrases in lines for phrase in phrases.split("|")]


def train_rigidity(corpus: Path) -> None:
    phrases = read_phrases(corpus / "names" / "training.txt")
    rows = lil_matrix((len(phrases), SLOTS))
    for number, (phrase, _) in enumerate(phrases):
        rows[number, slots(phrase)] = 1
    model = LogisticRegression(alpha=0.03, fit_intercept=False, max_iter=500).fit(rows, [rigid for _, rigid in phrases])
    np.save(WEIGHTS, model.coef_[0].astype(np.float16))
