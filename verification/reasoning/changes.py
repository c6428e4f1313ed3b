"""Rises and falls: a percentage is of where the figure started."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from verification.reasoning.at_hand import AtHand, gives
from verification.reasoning.derivation import distinct_operands
from verification.reasoning.discourse import LinkedClause
from verification.reasoning.operands import is_operand
from verification.reasoning.steps import Calculation, Certainty, rounded_like
from verification.text.spans import Span
from verification.values import Quantity
from verification.values.units import BARE

Move = tuple[Quantity, Quantity]
_FROM_REACH, _TO_REACH = 22, 36
_MOST_FIGURES = 8


def _alike(a: Quantity, b: Quantity) -> bool:
    loose = all(q.unit is BARE or q.unit.is_count for q in (a, b)) or (
        BARE in (a.unit, b.unit) and "percent" not in (a.kind, b.kind)
    )
    return (a.dimension == b.dimension or loose) and is_operand(a) and is_operand(b) and a.base > 0 < b.base


def _sizes(a: Quantity, b: Quantity) -> tuple[Fraction, Fraction]:
    return (a.base, b.base) if a.dimension == b.dimension else (a.amount, b.amount)


def moves_in(clause: LinkedClause) -> Iterator[Move]:
    """Each "from one figure to another"."""
    origin, target = (clause.language.pattern("calculating", f"change.{key}") for key in ("from", "to"))
    figures = [q for q in clause.quantities if q.confidence >= 0.9]
    for start, end in pairwise(figures):
        before = clause.before(start.span.start)[-_FROM_REACH:]
        between = clause.source[start.span.end : end.span.start]
        if _alike(start, end) and len(between) < _TO_REACH and origin.search(before) and target.search(between):
            yield start, end


def direction_at(clause: LinkedClause, place: int) -> tuple[int, Span] | None:
    """The nearest word for a rise (1), a fall (-1) or just a change (0)."""
    keys = {"up": 1, "down": -1, "either": 0}
    found = [
        (sign, span)
        for key, sign in keys.items()
        for span in clause.find(clause.language.pattern("calculating", f"change.{key}"))
    ]
    return min(found, key=lambda mark: min(abs(mark[1].start - place), abs(mark[1].end - place)), default=None)


def _change(stated: Quantity, start: Quantity, end: Quantity) -> Fraction:
    first, last = _sizes(start, end)
    return stated.unit.from_base(abs(last - first) / (1 if stated.dimension == "percentage point" else first))


def _oriented(a: Quantity, b: Quantity, direction: int) -> list[Move]:
    first, second = _sizes(a, b)
    low, high = (a, b) if first < second else (b, a)
    return [(low, high)] if direction > 0 else [(high, low)] if direction < 0 else [(a, b), (b, a)]


def _fits(stated: Quantity, start: Quantity, end: Quantity) -> bool:
    amounts = [_change(stated, start, end)]
    if start.kind == "percent":  # "Up 1%" is loosely said of one point.
        amounts.append(stated.unit.from_base(abs(end.base - start.base)))
    said = abs(stated.amount)
    return any(stated.rounds(said, amount) or 0 < amount - said < min(stated.step, amount / 20) for amount in amounts)


def read_change(
    stated: Quantity, clause: LinkedClause, earlier: Sequence[Quantity], at_hand: AtHand
) -> Calculation | None:
    if stated.kind != "percent" or stated.unit.symbol == "折" or stated.bound or stated.per or not clause.asserted:
        return None
    described = clause.sentence[max(0, clause.sentence.index(clause) - (not clause.topic))]  # "A rise of $24, or 15%".
    if not (marked := direction_at(described, stated.span.start)) or _is_no_change(stated, clause):
        return None
    own = [move for part in clause.sentence for move in moves_in(part) if stated not in move]
    moves = own or [move for part in at_hand.query.clauses[:12] for move in moves_in(part)]
    asked = [value for value in at_hand.asked if isinstance(value, Quantity) and value.confidence >= 0.9]
    if not own and (gives(asked, stated) or at_hand.has_context):
        return None
    following = [q for part in clause.sentence for q in part.quantities if q.span > stated.span]
    figures = distinct_operands([*(q for move in moves for q in move), *asked, *earlier, *following])[:_MOST_FIGURES]
    pairs = [(a, b) for a, b in combinations(figures, 2) if _alike(a, b) and len(set(_sizes(a, b))) > 1]
    two_given = [(a, b) for a, b in pairs if a in asked and b in asked]
    direction = 0 if clause.says("calculating", "change.reciprocal") else marked[0]
    if not moves and (len(two_given) != 1 or not direction or _is_share(stated, *two_given[0])):
        return None
    meant = moves or _oriented(*two_given[0], direction)
    gaps = {abs(a.base - b.base) for a, b in meant} - {q.base for move in meant for q in move}
    others = (move for a, b in pairs if not {a.base, b.base} & gaps for move in _oriented(a, b, direction))
    loose = direction or clause.says("calculating", "change.reciprocal")
    if right := next((move for move in (*meant, *(others if loose else ())) if _fits(stated, *move)), None):
        return Calculation(stated, right, f"{right[0].text} → {right[1].text}")
    start, end = next((move for move in reversed(meant) if move[1].span < stated.span), meant[0])
    if (stated.dimension == "percentage point" and start.kind != "percent") or at_hand.in_context(stated):
        return None
    if start.kind != "percent" and any(q.kind == "percent" and not q.bound for q in asked) and not own:
        return None
    given = len(meant) == 1 and gives(asked, start) and gives(asked, end) and len(pairs) == 1
    plain = given and own and direction and start.kind != "percent" and not gives(asked, stated) and len(asked) == 2
    certainty = Certainty.BEYOND_DOUBT if plain else Certainty.PROVEN if len(meant) == 1 else Certainty.LIKELY
    edit = rounded_like(stated, _change(stated, start, end))
    return Calculation(stated, (start, end), f"{start.text} → {end.text}", edit, certainty)


def _is_no_change(stated: Quantity, clause: LinkedClause) -> bool:
    pattern = clause.language.pattern
    level = pattern("calculating", "change.level").search(clause.before(stated.span.start)[-20:])
    share = pattern("calculating", "change.share").match(clause.after(stated.span.end))
    return bool(level or share or any(part.says("calculating", "involved") for part in clause.sentence))


def _is_share(stated: Quantity, a: Quantity, b: Quantity) -> bool:
    """Of two figures with no "from" and "to", one may be the change itself: $20 off $80."""
    low, high = sorted(_sizes(a, b))
    return any(stated.is_rounding_of(stated.unit.from_base(low / whole)) for whole in (high, high - low, high + low))


def wrong_direction(clause: LinkedClause) -> Iterator[tuple[Span, Move]]:
    """ "Rose from 400 to 300"."""
    for start, end in moves_in(clause) if len(clause.values) == 2 and clause.polarity else ():
        marked = direction_at(clause, start.span.start)
        first, last = _sizes(start, end)
        beside = marked and marked[1].end <= end.span.start and start.span.start - marked[1].end <= len(" from ")
        if marked and beside and marked[0] * (last - first) < 0 and not clause.says("calculating", "change.ranks"):
            yield marked[1], (start, end)
