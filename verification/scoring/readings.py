"""The reader's doubts about a claim, sorted by what they fall on.

The reader cannot convert units or do sums, so its doubt about a value that binding has accounted for means little.
"""

import numpy as np

from verification.binding.records import ClaimRecord, Standing
from verification.models.reader import Reading
from verification.models.reader_input import Hint
from verification.models.scorer import chance

_NONE = -10.0
_PLACES = {
    Standing.EQUAL: "copied",
    **dict.fromkeys((Standing.CONVERTED, Standing.WITHIN, Standing.QUERY, Standing.DENIED), "restated"),
    Standing.DERIVED: "derived",
    **dict.fromkeys((Standing.ABSENT, Standing.SWAPPED, Standing.CONFLICT), "unexplained"),
}


def token_places(reading: Reading, record: ClaimRecord) -> np.ndarray:
    """For each token, `wording`, or how the value that it is part of stands with the context."""
    places = np.full(len(reading.spans), "wording", dtype=object)
    for value in record.values:
        span = value.statement.span.shifted(-record.claim.span.start)
        places[[token.overlaps(span) for token in reading.spans]] = _PLACES[value.standing]
    return places


def reading_features(own: Reading, whole: Reading, record: ClaimRecord) -> dict[str, float]:
    places, doubt = token_places(own, record), own.wrongness
    wording = places == "wording"
    by_place = {name: doubt[places == name].max(initial=_NONE) for name in ("wording", *set(_PLACES.values()))}
    features = {
        **by_place,
        **{hint.name.lower(): doubt[own.hints == hint].max(initial=_NONE) for hint in Hint},
        "worst": doubt.max(),
        "open": max(by_place["wording"], by_place["unexplained"]),
        "denied": (doubt - np.logaddexp(0, -own.conflict))[wording].max(initial=_NONE),
        "invented": (doubt - np.logaddexp(0, own.conflict))[wording].max(initial=_NONE),
        "mean": chance(doubt).mean(),
        "sum": chance(doubt[wording]).sum(),
        "conflict": own.conflict[doubt.argmax()],
        "window": whole.overall,
        "lead": doubt.max() - whole.wrongness.max(),
    }
    unshown = float(np.mean(own.hints == Hint.IN_OTHER_LINES))
    return {"unshown": unshown} | {f"read_{name}": float(number) for name, number in features.items()}
