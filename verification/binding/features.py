"""A claim's record as numbers, for the learned scorer."""

from verification.binding.records import ClaimRecord, Standing, ValueRecord, WordingRecord
from verification.parsing.comparing import Agreement, Aspect
from verification.text.spans import Span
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
_ORDER = list(Standing)
_NOTHING = -1.0


def worst_value(record: ClaimRecord) -> ValueRecord | None:
    return max(record.values, key=lambda value: (_ORDER.index(value.standing), value.margin), default=None)


def suspect(record: ClaimRecord) -> Span | None:
    """The words that binding would blame, if the claim is wrong."""
    worst = worst_value(record)
    if worst and _ORDER.index(worst.standing) >= _ORDER.index(Standing.ABSENT):
        return worst.statement.span
    conflicts = [w for w in record.wordings if w.link.comparison.agreement is Agreement.CONFLICTS]
    return max(conflicts, key=_strength).statement.clause.span if conflicts else None


def binding_features(record: ClaimRecord) -> dict[str, float]:
    """Always the same keys."""
    counts = {f"bind_{standing}": float(sum(v.standing is standing for v in record.values)) for standing in Standing}
    covers = [wording.link.cover for wording in record.wordings]
    features = {
        "bind_least_cover": min(covers, default=_NOTHING),
        "bind_least_back": min((wording.link.back for wording in record.wordings), default=_NOTHING),
    }
    for aspect in (Aspect.POLARITY, Aspect.FORCE, Aspect.RIVAL):
        worst = max((w for w in record.wordings if w.conflicts_in(aspect)), key=_strength, default=None)
        features[f"bind_{aspect}"] = _strength(worst) if worst else _NOTHING
        features[f"bind_{aspect}_margin"] = worst.link.score - worst.agreeing if worst else _NOTHING
    return counts | features | _value_features(worst_value(record))


def _strength(wording: WordingRecord) -> float:
    return wording.link.cover * wording.link.back


def _value_features(worst: ValueRecord | None) -> dict[str, float]:
    value = worst.statement.value if worst else None
    match, rival = (worst.match, worst.rival) if worst else (None, None)
    features = {
        "standing": worst and _ORDER.index(worst.standing),
        "kind": value and _KINDS.index(value.kind),
        "confidence": value and value.confidence,
        "approximate": value.approximate if isinstance(value, Quantity) else None,
        "computed": worst
        and any(clause.has("result") for clause in (worst.statement.clause, *worst.statement.before[:1])),
        "words": worst and len(worst.statement.attribute),
        "margin": worst and worst.margin,
        "runner_up": worst and worst.runner_up,
        "coincidence": worst and worst.coincidence,
        "match_score": match and match.score,
        "match_cover": match and match.cover,
        "rival_score": rival and rival.score,
        "rival_cover": rival and rival.cover,
        "rival_back": rival and rival.back,
        "rival_aspect": rival and list(Aspect).index(rival.comparison.aspect),
    }
    return {f"bind_{name}": _NOTHING if number is None else float(number) for name, number in features.items()}
