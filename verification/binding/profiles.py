"""A statement's words as weighted keys: the nearer to its value, the heavier."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from verification.parsing.clauses import Clause
from verification.parsing.cues import Cue
from verification.parsing.statements import Statement, implied_concepts
from verification.values import Quantity, Value

Profile = dict[str, float]

_BEFORE, _AFTER, _SIBLING, _LEAD, _ROW_NAME, _IMPLIED = 0.85, 0.45, 0.25, 0.6, 1.0, 0.5
_FADING, _PAST_A_BREAK = 0.85, 0.4
_CHARACTER = 0.3


def keys_of(cues: Iterable[Cue], weight: float) -> Profile:
    keys = {}
    for cue in cues:
        keys[cue.stem] = weight
        for concept in cue.concepts:
            keys[f"§{concept}"] = weight
        if cue.is_chinese:
            keys.update(dict.fromkeys(cue.stem, weight))
    return keys


def _value_key(value: Value) -> str:
    return f"#{value.dimension}{value.base}" if isinstance(value, Quantity) else f"#{value.normal}"


def _clause_keys(clause: Clause, weight: float, own: Value | None) -> Profile:
    others = (value for value in clause.values if value is not own)
    cues = [cue for cue in clause.cues if not (own and own.kind == "identifier" and own.span.covers(cue.span))]
    return keys_of(cues, weight) | dict.fromkeys(map(_value_key, others), weight)


def profile_of(statement: Statement) -> Profile:
    value = statement.value
    if value and value.kind == "locator":
        return sentence_profile(statement)
    layers = [(1.0, statement.clause)]
    for clauses, start in ((statement.before, _BEFORE), (statement.after, _AFTER)):
        layers += _fading(statement, clauses, start)
    profile = dict.fromkeys(_form(value), _IMPLIED) if value else {}
    for weight, clause in sorted(layers, key=lambda layer: layer[0]):
        profile |= _clause_keys(clause, weight, value)
    return profile


def sentence_profile(statement: Statement) -> Profile:
    """Every clause at full weight, and no locator: what a provision says is what identifies it."""
    profile: Profile = {}
    for clause in (statement.clause, *statement.before, *statement.after):
        profile |= keys_of(clause.cues, 1.0) | {_value_key(v): 1.0 for v in clause.values if v.kind != "locator"}
    return profile


def _form(value: Value) -> Iterator[str]:
    """What a value shows of its role by its unit, rate and bound."""
    yield from (f"§{concept}" for concept in implied_concepts(value))
    if isinstance(value, Quantity):
        yield from (f"#/{unit.symbol}" for unit in value.per)
        yield f"#bound{value.bound.direction}"


def _fading(statement: Statement, clauses: Sequence[Clause], weight: float) -> Iterable[tuple[float, Clause]]:
    """A semicolon, or a clause with a value of the same kind, begins another case."""
    edge = statement.clause
    for clause in clauses:
        if clause.source is not statement.clause.source:
            yield _LEAD, clause
        elif clause.header:
            yield (
                (
                    _ROW_NAME
                    if clause.span.start == min(c.span.start for c in (*clauses, edge) if c.header)
                    else _SIBLING
                ),
                clause,
            )
        else:
            gap = clause.source[min(edge.span.end, clause.span.end) : max(edge.span.start, clause.span.start)]
            sibling = any(map(statement.is_like, clause.values))
            weight *= _PAST_A_BREAK if sibling or ";" in gap or "；" in gap else 1
            yield (min(weight, _SIBLING) if sibling else weight), clause
            weight, edge = weight * _FADING, clause


def importance(key: str) -> float:
    return _CHARACTER if len(key) == 1 and key >= "一" else 0.7 if key[0] == "§" else 1.0


def rarities(profiles: Sequence[Profile]) -> Profile:
    """A key that all the rivals share cannot choose between them."""
    counts = Counter(key for profile in profiles for key, weight in profile.items() if weight > _SIBLING)
    return {key: math.log(1 + len(profiles) / count) / math.log(1 + len(profiles)) for key, count in counts.items()}


def affinity(mine: Profile, theirs: Profile, rarity: Profile) -> float:
    return sum(
        weight * theirs[key] * importance(key) * rarity.get(key, 1.0) for key, weight in mine.items() if key in theirs
    )


def cover(cues: Iterable[Cue], profile: Profile) -> float:
    """The share of the cues that a profile holds at any fair weight."""
    held = total = 0.0
    for cue in cues:
        found = max(profile.get(key, 0.0) for key in (cue.stem, *(f"§{concept}" for concept in cue.concepts)))
        if not found and cue.is_chinese:
            found = sum(profile.get(character, 0.0) for character in cue.stem) / len(cue.stem) / 2
        held, total = held + cue.weight * min(1.0, found / _LEAD), total + cue.weight
    return held / total if total else 0.0
