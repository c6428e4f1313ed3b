import logging
import random
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from verification.models.chatter import SURE, WEIGHTS, describe
from verification.models.embedder import Embedder
from verification.parsing.claims import parse_claims
from verification.text.normalise import fold, normalise
from verification.training.examples import Part
from verification.training.pairs import read_pairs

logger = logging.getLogger(__name__)

_CLAIMS_FROM_PAIRS, _FILLINGS = 1800, 4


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


def _filled(sentence: str, topics: list[str]) -> list[str]:
    """A sentence with `{}` stands for several, so that no topic counts for either side."""
    fitting = [topic for topic in topics if topic.isascii() == sentence.isascii()]
    chosen = random.Random(sentence).sample(fitting, _FILLINGS) if "{}" in sentence else [""]
    return [sentence.replace("{}", topic) for topic in chosen]


def train_chatter(corpus: Path, embedder: Embedder) -> None:
    chatter, claims, topics = (
        fold((corpus / "chatter" / f"{name}.txt").read_text(encoding="utf-8")).splitlines()
        for name in ("chatter", "claims", "topics")
    )
    written = chatter + claims + _sentences_that_can_be_wrong(corpus / "pairs")
    filled = [(number, text) for number, sentence in enumerate(written) for text in _filled(sentence, topics)]
    rows = vstack([csr_matrix(describe(text, embedder)) for _, text in filled])
    groups = np.array([number for number, _ in filled])
    labels = groups < len(chatter)
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=500)
    chances = cross_val_predict(model, rows, labels, groups=groups, cv=GroupKFold(5), method="predict_proba")[:, 1]
    logger.info("Cross-validated: %.1f%% of chatter recognised", 100 * (chances[labels] > SURE).mean())
    logger.info("Cross-validated: %.1f%% of claims taken for chatter", 100 * (chances[~labels] > SURE).mean())
    np.save(WEIGHTS, model.fit(rows, labels).coef_[0].astype(np.float16))
