import logging
import random
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from verification.models.chatter import WEIGHTS, describe
from verification.models.embedder import Embedder
from verification.parsing.claims import parse_claims
from verification.text.normalise import fold, normalise
from verification.training.examples import Part
from verification.training.pairs import read_pairs

logger = logging.getLogger(__name__)

_CLAIMS_FROM_PAIRS = 1800


def _sentences_that_can_be_wrong(pairs: Path) -> list[str]:
    found = []
    for marked in read_pairs(pairs):
        example = marked.example(range(marked.marks))
        text = normalise(example.answer.response)
        for claim in parse_claims(text.normal) if example.part is not Part.TEST else ():
            wrong = any(error.span.overlaps(text.to_original(claim.span)) for error in example.errors)
            if wrong and not any(map(str.isdigit, claim.text)):
                found.append(claim.text)
    return random.Random(0).sample(found, min(len(found), _CLAIMS_FROM_PAIRS))


def train_chatter(corpus: Path, embedder: Embedder) -> None:
    chatter, near_misses = (
        fold((corpus / "chatter" / name).read_text(encoding="utf-8")).splitlines()
        for name in ("chatter.txt", "claims.txt")
    )
    claims = near_misses + _sentences_that_can_be_wrong(corpus / "pairs")
    rows = vstack([csr_matrix(describe(sentence, embedder)) for sentence in chatter + claims])
    labels = np.arange(rows.shape[0]) < len(chatter)
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=500)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    called = cross_val_predict(model, rows, labels, cv=folds)
    logger.info("Cross-validated: %.1f%% of chatter recognised", 100 * called[labels].mean())
    logger.info("Cross-validated: %.1f%% of claims taken for chatter", 100 * called[~labels].mean())
    np.save(WEIGHTS, model.fit(rows, labels).coef_[0].astype(np.float16))
