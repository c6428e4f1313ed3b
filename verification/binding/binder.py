"""Each value and clause of a claim, tied to the statement of the context that it restates."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from verification.binding.profiles import Profile, affinity, cover, keys_of, profile_of, rarities
from verification.binding.records import ClaimRecord, Link, Standing, ValueRecord, WordingRecord
from verification.binding.sources import Source, SourceLine, source_lines
from verification.grounding.alignment import Alignment
from verification.parsing.claims import Claim
from verification.parsing.comparing import Agreement, Aspect, Comparison, compare, compare_wording, meets
from verification.parsing.grammar import Mood
from verification.parsing.statements import Statement
from verification.reasoning.derivation import derive
from verification.values import Quantity, Relation, Value

_LINES_FOR_A_VALUE, _LINES_FOR_WORDING = 7, 2
_MOST_LINES_SEARCHED = 400  # For a rival. A value that agrees is looked for in all of them.
_QUERY, _CLAIM_BEFORE = 0.4, 0.3
_TIER = 0.8  # What it is worth that the user's figure meets, or fails, a source's condition.
_CLEAR_MARGIN, _SOME_AFFINITY = 0.5, 0.4
_NO_COINCIDENCE = 0.5


class Binder:
    def __init__(self, alignment: Alignment, user: Sequence[Statement], check_deadline: Callable[[], None]) -> None:
        self._alignment, self._check_deadline = alignment, check_deadline
        self._lines = source_lines(alignment.lines)
        self._user_values = [statement.value for statement in user if statement.value]
        self._user = keys_of((cue for statement in user for cue in statement.clause.cues), _QUERY)
        self._stated: list[Value] = []  # Those of the answer so far that are accounted for.
        self._before: Profile = {}

    def bind(self, claim: Claim, statements: Sequence[Statement]) -> ClaimRecord:
        """Call it on the claims in order: each may lean on the one before."""
        self._check_deadline()
        shares = self._alignment.match(f"{claim.segment.lead} {claim.text}").shares + self._asked
        ranked = [self._lines[index] for index in np.argsort(-shares, kind="stable")]
        values = tuple(self._value(s, s.value, ranked) for s in statements if s.value and s.value.confidence >= 0.8)
        clauses = {s.clause: s for s in statements if s.attribute and s.mood is not Mood.ASKED}
        sources = (source for line in ranked[:_LINES_FOR_WORDING] for source in line.statements)
        nearest = list({source.statement.clause: source for source in sources if source.statement.attribute}.values())
        wordings = tuple(found for statement in clauses.values() if (found := self._wording(statement, nearest)))
        self._before = keys_of((cue for clause in clauses for cue in clause.cues), _CLAIM_BEFORE)
        return ClaimRecord(claim, values, wordings)

    @cached_property
    def _asked(self) -> np.ndarray:
        return _QUERY * self._alignment.match(" ".join(key for key in self._user if key[0] != "§")).shares

    def _scored(self, statement: Statement, sources: Sequence[Source]) -> tuple[Profile, list[float]]:
        mine = self._before | self._user | profile_of(statement)
        rarity = rarities([source.profile for source in sources])
        own = [v for clause in (statement.clause, *statement.before) for v in clause.values if v is not statement.value]
        tiers = (
            _tier(source.statement, own, self._user_values) if own or self._user_values else 0 for source in sources
        )
        return mine, [affinity(mine, s.profile, rarity) + _TIER * tier for s, tier in zip(sources, tiers, strict=True)]

    def _links(self, statement: Statement, compared: Sequence[tuple[Source, Comparison]]) -> list[Link]:
        """The best first."""
        scope, scores = self._scored(statement, [source for source, _ in compared])
        links = []
        for (source, comparison), score in zip(compared, scores, strict=True):
            if comparison.agreement is not Agreement.AGREES and comparison.aspect is Aspect.VALUE:
                score *= _likeness(statement.value, source.statement.value)
            links.append(Link(statement, source, score, scope, comparison))
        return sorted(links, key=lambda link: -link.score)

    def _candidates(self, value: Value, ranked: Sequence[SourceLine]) -> Iterator[Source]:
        agreeing = others = 0
        for rank, line in enumerate(ranked):
            if rank % 100 == 0:
                self._check_deadline()
            relations = {value.relation(known) for known in line.values}
            if any(relation.agrees for relation in relations):
                wanted, agreeing = agreeing < _LINES_FOR_A_VALUE, agreeing + 1
            else:
                alike = relations - {Relation.INCOMPARABLE} or _shares_a_figure(value, line.values)
                wanted, others = alike and others < _LINES_FOR_A_VALUE, others + bool(alike)
            if wanted:
                yield from (source for source in line.statements if source.statement.value)
            if agreeing and rank >= _MOST_LINES_SEARCHED:
                return

    def _value(self, statement: Statement, value: Value, ranked: Sequence[SourceLine]) -> ValueRecord:
        compared = [(s, compare(statement, s.statement, aligned=True)) for s in self._candidates(value, ranked)]
        links = self._links(statement, [pair for pair in compared if _bears_on(statement, *pair)])
        match, within, rival = (
            next((link for link in links if link.comparison.agreement is agreement), None)
            for agreement in (Agreement.AGREES, Agreement.NARROWER, Agreement.CONFLICTS)
        )
        others = (link.score for link in links if rival and link.comparison.right and not _same_value(link, rival))
        runner_up = next(others, 0.0)
        standing, coincidence = self._standing(statement, value, match, within, rival), 1.0
        unexplained = standing in (Standing.ABSENT, Standing.SWAPPED, Standing.CONFLICT)
        if unexplained and (derivation := derive(value, self._operands(statement, ranked), steps=2)):
            coincidence = derivation.chance
            standing = Standing.DERIVED if coincidence < _NO_COINCIDENCE and not match else standing
        if standing not in (Standing.ABSENT, Standing.CONFLICT):
            self._stated.append(value)
        return ValueRecord(statement, standing, match or within, rival, runner_up, coincidence)

    def _standing(
        self, statement: Statement, value: Value, match: Link | None, within: Link | None, rival: Link | None
    ) -> Standing:
        asked = any(value.relation(known).agrees for known in self._user_values)
        if match and (known := match.source.statement.value):
            if rival and rival.score - match.score >= _CLEAR_MARGIN:
                return Standing.QUERY if asked else Standing.SWAPPED
            return Standing.EQUAL if value.relation(known) is Relation.EQUAL else Standing.CONVERTED
        if asked:
            return Standing.QUERY
        if not statement.polarity:
            return Standing.DENIED
        if within and within.score >= max(_SOME_AFFINITY, rival.score if rival else 0):
            return Standing.WITHIN
        return Standing.CONFLICT if rival and rival.score >= _SOME_AFFINITY else Standing.ABSENT

    def _operands(self, statement: Statement, ranked: Sequence[SourceLine]) -> list[Value]:
        near = [value for clause in (statement.clause, *statement.before, *statement.after) for value in clause.values]
        context = [value for line in ranked[:24] for value in line.values]
        found = [*near, *self._user_values, *self._stated[-4:], *context]
        return list({value.normal: value for value in found if value is not statement.value}.values())

    def _wording(self, statement: Statement, nearest: Sequence[Source]) -> WordingRecord | None:
        scope, scores = self._scored(statement, nearest)
        ranked = sorted(zip(scores, nearest, strict=True), key=lambda pair: -pair[0])
        links = (Link(statement, s, score, scope, compare_wording(statement, s.statement)) for score, s in ranked)
        if (best := next(links, None)) is None:
            return None
        agreeing = (link.score for link in chain([best], links) if link.comparison.agreement is not Agreement.CONFLICTS)
        return WordingRecord(statement, best, next(agreeing, 0.0))


def _tier(source: Statement, own: Sequence[Value], asked: Sequence[Value]) -> int:
    """1 if the answer's other figures, or the user's, meet the source's conditions; -1 if they fail them."""
    clauses = (source.clause, *(clause for clause in source.before[:1] if clause in source.condition))
    tests = []
    for wanted in (v for clause in clauses for v in clause.values if v is not source.value and v.kind != "locator"):
        met = meets(wanted, own)
        is_band = isinstance(wanted, Quantity) and (wanted.bound or wanted.high)
        tests.append(meets(wanted, asked) if met is None and is_band else met)
    return -1 if False in tests else int(True in tests)


def _shares_a_figure(value: Value, known: Sequence[Value]) -> bool:
    return isinstance(value, Quantity) and any(isinstance(k, Quantity) and k.amount == value.amount for k in known)


def _same_value(one: Link, other: Link) -> bool:
    mine, theirs = one.source.statement.value, other.source.statement.value
    return bool(mine and theirs and mine.relation(theirs).agrees) or other.comparison.aspect is Aspect.BOUND


def _bears_on(stated: Statement, source: Source, comparison: Comparison) -> bool:
    """Any two numbers differ, but only two that count or measure the same thing are rivals."""
    said, known = stated.value, source.statement.value
    if comparison.agreement in (Agreement.AGREES, Agreement.UNRELATED):
        return comparison.agreement is Agreement.AGREES
    if not (isinstance(said, Quantity) and isinstance(known, Quantity)) or comparison.aspect is not Aspect.VALUE:
        return True
    if known.confidence < 0.8 or said.ordinal != known.ordinal:
        return False
    if said.dimension == known.dimension != "" or (said.per and said.per == known.per):
        return True
    if source.statement.clause.header and not known.dimension:
        return cover(source.statement.attribute, profile_of(stated)) > 0
    nouns = _noun(stated), _noun(source.statement)
    return (not said.unit.is_money and not known.unit.is_money) and (nouns[0] == nouns[1] or "" in nouns)


def _noun(statement: Statement) -> str:
    """What a bare number counts."""
    value = statement.value
    if isinstance(value, Quantity) and value.unit.is_count:
        return value.unit.symbol
    end = statement.span.end
    return next((cue.stem for cue in statement.clause.words if 0 <= cue.span.start - end <= 1), "")


def _likeness(said: Value | None, known: Value | None) -> float:
    """A slip is seldom out by orders of magnitude: $7.50 is not a mistaken $80."""
    if not (isinstance(said, Quantity) and isinstance(known, Quantity) and said.base > 0 and known.base > 0):
        return 1.0
    ratio = max(said.base / known.base, known.base / said.base) if said.dimension == known.dimension else 1
    return 1.0 if ratio <= 6 else 0.8 if said.unit is known.unit else 0.6
