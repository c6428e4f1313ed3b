"""The cascade: measure every claim cheaply, read the most doubtful, and score them all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from verification.binding.features import binding_features
from verification.grounding.windows import CLAIM_TOKENS, batches, open_window, user_words
from verification.inquiry import Inquiry
from verification.models.reader import Reading
from verification.models.scorer import Trees
from verification.parsing.claims import Claim
from verification.scoring.overlap import Overlap
from verification.scoring.readings import reading_features

_TOKENS_FOR_EACH_PASS = 3 * CLAIM_TOKENS


@dataclass(slots=True)
class Estimate:
    claim: Claim
    features: dict[str, float] = field(default_factory=dict)
    reading: Reading | None = None


def measure(inquiry: Inquiry, claims: Sequence[Claim]) -> list[Estimate]:
    overlap = Overlap(inquiry.alignment, user_words(inquiry.answer))
    estimates = []
    for claim in claims:
        inquiry.tools.check_deadline()
        estimates.append(Estimate(claim, overlap.measure(claim) | binding_features(inquiry.bindings[claim.span])))
    shared = {
        "answer_cover": float(np.mean([estimate.features["cover"] for estimate in estimates])),
        "answer_tokens": sum(estimate.features["tokens"] for estimate in estimates),
    }
    for number, estimate in enumerate(estimates):
        estimate.features |= {**shared, "place": (number + 0.5) / len(estimates)}
    return estimates


def read_doubtful(inquiry: Inquiry, estimates: Sequence[Estimate], triage: Trees) -> None:
    """A short answer is read whole; of a long one, the most doubtful third."""
    odds = triage.odds([estimate.features for estimate in estimates])
    by_span = {estimate.claim.span: estimate for estimate in estimates}
    ranked = [estimates[index].claim for index in np.argsort(-odds, kind="stable")]
    passes = 1 + int(estimates[0].features["answer_tokens"]) // _TOKENS_FOR_EACH_PASS
    user = user_words(inquiry.answer)
    for batch in islice(batches(ranked), passes):
        inquiry.tools.check_deadline()
        window = open_window(inquiry.alignment, batch, user)
        reading = inquiry.tools.models.reader.read(window.evidence, window.text, window.question, window.context)
        for claim, place in zip(window.claims, window.places, strict=True):
            if (own := reading.within(place)).spans:
                by_span[claim.span].reading = own
                by_span[claim.span].features |= reading_features(own, reading, inquiry.bindings[claim.span])
