"""A claim's record as numbers, for the learned scorer. Its weights are fitted to these names and meanings."""

import math
from functools import reduce
from operator import or_
from typing import Any

from verification.binding.figures import is_computed, spread
from verification.binding.records import ClaimRecord, Standing, ValueRecord, WordingRecord
from verification.binding.stance import TONES, Stance
from verification.parsing.comparing import Agreement, Aspect
from verification.values import Quantity

_KINDS = (
    "number",
    "quantity",
    "duration",
    "money",
    "percent",
    "date",
    "time",
    "weekday",
    "version",
    "identifier",
    "locator",
)
_ORDER = {standing: rank for rank, standing in enumerate(Standing)}
_ASPECTS = list(Aspect)
_FOUND = (Standing.EQUAL, Standing.CONVERTED, Standing.SWAPPED)
_NOTHING, _NO_FIT = -1.0, -20.0
_Numbers = dict[str, Any]  # A number or a truth; None where there is nothing to measure.


def worst_value(record: ClaimRecord) -> ValueRecord | None:
    return max(record.values, key=lambda value: (_ORDER[value.standing], value.margin), default=None)


def binding_features(record: ClaimRecord) -> dict[str, float]:
    """Always the same keys."""
    worst, standings = worst_value(record), [value.standing for value in record.values]
    found = [value for value in record.values if value.standing in _FOUND]
    missing = [value for value in record.values if value.standing not in _FOUND]
    numbers: _Numbers = {
        **{standing: standings.count(standing) for standing in Standing},
        "standing": worst and _ORDER[worst.standing],
        **_missing(max(missing, key=lambda value: (_ORDER[value.standing], value.margin), default=None)),
        **_found(max(found, key=lambda value: value.doubt, default=None)),
        **_wording(record),
        **_stance(record),
    }
    return {
        f"bind_{name}": (_NO_FIT if name.endswith(("fit", "odds")) else _NOTHING) if number is None else float(number)
        for name, number in numbers.items()
    }


def _missing(record: ValueRecord | None) -> _Numbers:
    """Of the values that the context lacks, the least excused."""
    value = record.statement.value if record else None
    rival, working = (record.rival, record.working) if record else (None, None)
    quantity = value if isinstance(value, Quantity) else None
    return {
        "missing_standing": record and _ORDER[record.standing],
        "kind": value and _KINDS.index(value.kind),
        "confidence": value and value.confidence,
        "approximate": quantity and quantity.approximate,
        "bounded": quantity and bool(quantity.bound),
        "magnitude": quantity and math.log10(1 + abs(quantity.amount)),
        "computed": record and is_computed(record.statement),
        "words": record and len(record.statement.attribute),
        "rivals": record and len(record.links),
        "rival_fit": rival and rival.fit,
        "rival_odds": record and record.odds(Agreement.CONFLICTS),
        "within_odds": record and record.odds(Agreement.NARROWER),
        "rival_score": rival and rival.score,
        "rival_cover": rival and rival.cover,
        "rival_back": rival and rival.back,
        "rival_aspect": rival and _ASPECTS.index(rival.comparison.aspect),
        "rival_taken": rival and rival.traits.taken,
        "rival_spread": rival and spread(value, rival.source.statement.value),
        "figures_asked": rival and rival.traits.figures_asked,
        "coincidence": record and record.coincidence,
        "steps": working and working.steps,
        "depth": working and working.depth,
        "exact": working and working.exact,
        "in_play": working and working.in_play,
    }


def _found(record: ValueRecord | None) -> _Numbers:
    """Of the values that the context has, the one most likely to belong to something else there."""
    value = record.statement.value if record else None
    match, rival = (record.match, record.rival) if record else (None, None)
    return {
        "found_kind": value and _KINDS.index(value.kind),
        "found_doubt": record and record.doubt,
        "found_odds": record and record.odds(Agreement.AGREES),
        "found_rival_odds": record and record.odds(Agreement.CONFLICTS),
        "found_rival_aspect": rival and _ASPECTS.index(rival.comparison.aspect),
        "found_rival_spread": rival and spread(value, rival.source.statement.value),
        "found_rival_taken": rival and rival.traits.taken,
        "found_cover": match and match.traits.cover,
        "found_taken": match and match.traits.taken,
        "found_opposed": match and match.traits.rival_words + match.traits.other_rate + match.traits.other_limit,
        "found_tier": match and 1 + match.traits.tier_met - match.traits.tier_failed,
        "found_coincidence": record and record.coincidence,
    }


def _wording(record: ClaimRecord) -> _Numbers:
    numbers: _Numbers = {
        "least_cover": min((wording.link.cover for wording in record.wordings), default=None),
        "least_back": min((wording.link.back for wording in record.wordings), default=None),
    }
    for aspect in (Aspect.POLARITY, Aspect.FORCE, Aspect.RIVAL):
        worst = max((w for w in record.wordings if w.conflicts_in(aspect)), key=_strength, default=None)
        numbers[aspect] = worst and _strength(worst)
        numbers[f"{aspect}_margin"] = worst and worst.link.score - worst.agreeing
        if aspect is Aspect.POLARITY:
            numbers["polarity_denied"] = worst and not worst.statement.clause.polarity
            numbers["polarity_field"] = worst and bool(worst.link.source.statement.clause.header)
    return numbers


def _strength(wording: WordingRecord) -> float:
    return wording.link.cover * wording.link.back


def _stance(record: ClaimRecord) -> _Numbers:
    """A tone counts 1 if the claim gains it on its nearest line, 2 if on all the near lines, and -1 if it loses it."""
    said, nearest, near = record.stance, record.stances[0], reduce(or_, record.stances, Stance())
    numbers: _Numbers = {"reversals": said.reversals(nearest), "reversals_near": said.reversals(near)}
    for tone in TONES:
        gained = (tone not in nearest.tones) + (tone not in near.tones)
        numbers[f"tone_{tone}"] = gained if tone in said.tones else -(tone in nearest.tones)
    return numbers
