"""Which of an attribute's facts apply: the tier, region or group that the answer or the query speaks of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from verification.factual.known import Known
from verification.factual.scene import Scene
from verification.parsing.clauses import Clause
from verification.parsing.comparing import meets
from verification.parsing.cues import Bag, Cue, share_held
from verification.parsing.grammar import marks
from verification.values import Quantity, Value

_MET = 0.6
_ADULT, _ELDERLY = 18, 65
_NEGATION_REACH = 12


@dataclass(frozen=True, slots=True)
class Choice:
    facts: list[Known]
    settled: bool  # The text says which condition it means, or there is none to say.


def choose(scene: Scene, group: Sequence[Known]) -> Choice:
    """The nearest words that bear on the conditions decide. They may rule out every fact."""
    conditional = [member for member in group if member.condition]
    default = [member for member in group if not member.condition]
    for scope, is_own in _scopes(scene) if conditional else ():
        scores = [_score(member, conditional, scope, scene.statement.value) for member in conditional]
        best = [member for member, score in zip(conditional, scores, strict=True) if score == max(scores) > 0]
        if best:
            return Choice(best, is_own or len({member.fact.condition for member in best}) == 1)
        if max(scores) < 0 or _names_another(conditional, scope):
            return Choice(default, True)
        if min(scores) < 0:
            conditional = [member for member, score in zip(conditional, scores, strict=True) if score == 0]
            return Choice(default or conditional, bool(default))
    return Choice(default or conditional, bool(default))


def _scopes(scene: Scene) -> Iterator[tuple[Sequence[Clause], bool]]:
    statement = scene.statement
    yield [statement.clause], statement.clause.has("both") is not None
    for clause in (*(c for c in statement.before if c in statement.condition), *(c for c in statement.condition)):
        yield [clause], False
    for clause in (*statement.before, *scene.earlier):
        yield [clause], False
    yield scene.conversation.query, False


def _score(member: Known, rivals: Sequence[Known], scope: Sequence[Clause], stated: Value | None) -> float:
    """Above zero if the scope meets the fact's condition, below if it rules it out."""
    assert member.condition
    values = [value for clause in scope for value in clause.values if value is not stated]
    tests = [met for wanted in member.condition.values if (met := meets(wanted, values)) is not None]
    cues = _distinctive(member, rivals)
    bag = Bag((cue for clause in scope for cue in clause.cues), _age_groups(scope))
    held = share_held(cues, (bag, 1.0))
    if not all(tests) or (held < _MET and any(map(bag.rules_out, cues))):
        return -1.0
    if held >= _MET and _is_denied(cues, scope) == member.condition.polarity:
        return -1.0
    return len(tests) + (held if held >= _MET else 0.0)


def _distinctive(member: Known, rivals: Sequence[Known]) -> list[Cue]:
    assert member.condition
    others = [r.condition for r in rivals if r.condition and r.fact.condition != member.fact.condition]
    bounds = [value.bound_span for value in member.condition.values if isinstance(value, Quantity) and value.bound_span]
    cues = [cue for cue in member.condition.cues if not any(span.overlaps(cue.span) for span in bounds)]
    cues = [cue for cue in cues if not any(span.overlaps(cue.span) for span in member.condition.negations)]
    own = [cue for cue in cues if not others or not all(cue.stem in other.bag.stems for other in others)]
    if member.condition.values:
        return [cue for cue in own if others]
    return [cue for cue in own if cue.concepts and not cue.light] or own or cues


def _is_denied(cues: Sequence[Cue], scope: Sequence[Clause]) -> bool:
    """ "Non-members", "if you are not on Pro"."""
    wanted = Bag(cues)
    return any(
        0 <= cue.span.start - negation.end <= (1 if cue.is_chinese else _NEGATION_REACH) or cue.stem.startswith("non")
        for clause in scope
        for cue in clause.words
        if wanted.holds(cue) >= _MET
        for negation in clause.negations
        if not marks(clause.language, "aside").match(clause.source, negation.start)
    )


def _age_groups(scope: Sequence[Clause]) -> Iterator[str]:
    for clause in scope:
        for value in clause.values if clause.has("age") else ():
            if isinstance(value, Quantity) and value.unit.symbol == "year":
                age = value.amount - (value.bound.direction < 0)
                yield from ["child"] if age < _ADULT else ["adult"] if age < _ELDERLY else ["adult", "elderly"]


def _names_another(conditional: Sequence[Known], scope: Sequence[Clause]) -> bool:
    """The facts know the Free plan and the Pro plan, and this is the Team plan."""
    heads = Bag(
        member.condition.cues[-1] for member in conditional if member.condition and len(member.condition.cues) > 1
    )
    return any(
        second.span.start - first.span.end <= 1
        and second.stem in heads.stems
        and not any(name.span.overlaps(first.span) for name in clause.names)
        and (first.is_chinese or first.span.of(clause.source).istitle())
        and first.weight == 1
        for clause in scope
        for first, second in pairwise(clause.words)
    )
