"""Each value and clause of a claim, tied to the statement of the context that it restates."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np

from verification.binding.figures import as_meant, bears_on, figure_key, is_computed, may_compare, spread, whole_name
from verification.binding.profiles import Profile, affinity, keys_of, profile_of, rarities
from verification.binding.records import ClaimRecord, Link, Standing, ValueRecord, WordingRecord
from verification.binding.sources import Source, SourceLine, source_lines
from verification.binding.stance import Stance, stance_of
from verification.binding.traits import Role, Traits, shared_form, shared_words
from verification.binding.working import work_out
from verification.grounding.alignment import Alignment
from verification.parsing.claims import Claim
from verification.parsing.comparing import Agreement, Aspect, compare, compare_wording
from verification.parsing.cues import telling_stems
from verification.parsing.grammar import Mood
from verification.parsing.statements import Statement
from verification.values import Quantity, Relation, Value

_LINES_FOR_A_VALUE, _LINES_FOR_WORDING, _LINES_FOR_STANCE, _LINES_FOR_A_SUM = 6, 2, 3, 24
_MOST_LINES_SEARCHED = 16  # For a rival. A value that agrees is looked for in all of them.
_QUERY, _CLAIM_BEFORE = 0.4, 0.3
_TIER = 0.8  # What it is worth that the user's figure meets, or fails, a source's condition.
_CLEAR_MARGIN, _SOME_FIT = 1.0, -2.0
_FAR_APART = 0.5  # A slip is seldom out by orders of magnitude: $7.50 is not a mistaken $80.
_NO_COINCIDENCE = 0.5


class Binder:
    def __init__(
        self,
        alignment: Alignment,
        user: Sequence[Statement],
        stated: Sequence[Value],
        check_deadline: Callable[[], None],
    ) -> None:
        self._alignment, self._check_deadline = alignment, check_deadline
        self._lines = source_lines(alignment.lines)
        self._user_values = [statement.value for statement in user if statement.value]
        self._user = keys_of((cue for statement in user for cue in statement.clause.cues), _QUERY)
        self._figures = Counter(map(figure_key, stated))
        self._stated: list[Value] = []  # Those of the answer so far that are accounted for.
        self._before: Profile = {}
        self._last: SourceLine | None = None  # Where the latest of them was found.
        self._shares: np.ndarray = np.zeros(0)  # Of the claim in hand, by line.
        self._ranked: list[SourceLine] = []

    def bind(self, claim: Claim, statements: Sequence[Statement]) -> ClaimRecord:
        """Call it on the claims in order: each may lean on the one before."""
        self._check_deadline()
        self._shares = self._alignment.match(f"{claim.segment.lead} {claim.text}").shares
        order = np.argsort(-self._shares - self._asked, kind="stable")
        self._ranked = ranked = [self._lines[index] for index in order.tolist()]
        values = tuple(self._value(s) for s in statements if s.value and s.value.confidence >= 0.8)
        clauses = {s.clause: s for s in statements if s.attribute and s.mood is not Mood.ASKED}
        sources = (source for line in ranked[:_LINES_FOR_WORDING] for source in line.statements)
        nearest = list({source.statement.clause: source for source in sources if source.statement.attribute}.values())
        rarity = rarities([source.profile for source in nearest])
        wordings = tuple(self._wording(statement, nearest, rarity) for statement in clauses.values() if nearest)
        self._before = keys_of((cue for clause in clauses for cue in clause.cues), _CLAIM_BEFORE)
        said = stance_of(claim.text, statements[0].clause.language) if statements else Stance()
        return ClaimRecord(claim, values, wordings, said, tuple(line.stance for line in ranked[:_LINES_FOR_STANCE]))

    @cached_property
    def _asked(self) -> np.ndarray:
        return _QUERY * self._alignment.match(" ".join(key for key in self._user if key[0] != "§")).shares

    @cached_property
    def _switches(self) -> dict[frozenset[str], list[SourceLine]]:
        found: dict[frozenset[str], list[SourceLine]] = {}
        for line in self._lines:
            if line.switch:
                found.setdefault(line.switch, []).append(line)
        return found

    def _candidates(self, value: Value) -> Iterator[Source]:
        agreeing = others = 0
        for rank, line in enumerate(self._ranked):
            if rank % 100 == 0:
                self._check_deadline()
            alike = [known for known in line.values if may_compare(value, known)]
            if any(value.relation(known).agrees for known in alike):
                wanted, agreeing = agreeing < _LINES_FOR_A_VALUE, agreeing + 1
            else:
                wanted, others = bool(alike) and others < _LINES_FOR_A_VALUE, others + bool(alike)
            if wanted:
                yield from (s for s in line.statements if s.statement.value and may_compare(value, s.statement.value))
            if agreeing and rank >= _MOST_LINES_SEARCHED:
                return

    def _links(self, statement: Statement, value: Value) -> list[Link]:
        """The best first."""
        mine = Role(statement, profile_of(statement))
        compared = [(s, compare(statement, s.statement, aligned=True)) for s in self._candidates(value)]
        compared = [(source, result) for source, result in compared if bears_on(mine, source.role, result)]
        scope, rarity = self._before | self._user | mine.profile, rarities([source.profile for source, _ in compared])
        own = [v for clause in (statement.clause, *statement.before) for v in clause.values if v is not value]
        general = (
            is_computed(statement),
            any(isinstance(v, Quantity) for v in self._user_values),
            math.log1p(mine.size),
        )
        links = []
        for source, comparison in compared:
            tier, theirs = source.role.tier(own, self._user_values), source.role
            place = self._place(source, value, tier, rarity)
            measured: tuple[float, ...] = (
                *shared_words(mine, theirs, rarity),
                *shared_form(mine, theirs),
                *place,
                *general,
            )
            traits = Traits(*measured)
            differs = comparison.agreement is not Agreement.AGREES and comparison.aspect is Aspect.VALUE
            fit = traits.fit - _FAR_APART * differs * max(0.0, spread(value, source.statement.value) - 1)
            score = affinity(scope, source.profile, rarity) + _TIER * tier
            links.append(Link(statement, source, score, scope, comparison, traits, fit))
        return sorted(links, key=lambda link: -link.fit)

    def _place(self, source: Source, value: Value, tier: int, rarity: Profile) -> tuple[float, ...]:
        """The `Traits` that tell where a source stands."""
        line, last, known = source.place, self._last, source.statement.value
        assert known
        key, in_passage = figure_key(known), last is not None and last.passage is line.passage
        return (
            math.log1p(affinity(self._user, source.profile, rarity) / _QUERY),
            math.log1p(affinity(self._before, source.profile, rarity) / _CLAIM_BEFORE),
            float(self._shares[line.index]),
            line is self._ranked[0],
            tier > 0,
            tier < 0,
            self._figures[key] > (key == figure_key(value)),
            last is line or bool(last and in_passage and line.line.lead and last.line.lead == line.line.lead),
            in_passage,
            bool(line.line.fields),
        )

    def _value(self, written: Statement) -> ValueRecord:
        statement = as_meant(written, self._ranked[:_MOST_LINES_SEARCHED])
        value = statement.value
        assert value
        links = self._links(statement, value)
        match, within, rival = (
            next((link for link in links if link.comparison.agreement is agreement), None)
            for agreement in (Agreement.AGREES, Agreement.NARROWER, Agreement.CONFLICTS)
        )
        standing = self._standing(statement, value, match, within, rival)
        record = ValueRecord(statement, standing, match or within, rival, tuple(links))
        if standing in (Standing.ABSENT, Standing.SWAPPED, Standing.CONFLICT):
            record = self._worked_out(record, value)
        if record.standing not in (Standing.ABSENT, Standing.CONFLICT):
            self._stated.append(value)
            self._last = match.source.place if match else self._last
        return record

    def _standing(
        self, statement: Statement, value: Value, match: Link | None, within: Link | None, rival: Link | None
    ) -> Standing:
        asked = any(value.relation(known).agrees for known in self._user_values)
        if match and (known := match.source.statement.value):
            if rival and rival.fit - match.fit >= _CLEAR_MARGIN:
                return Standing.QUERY if asked else Standing.SWAPPED
            return Standing.EQUAL if value.relation(known) is Relation.EQUAL else Standing.CONVERTED
        if asked:
            return Standing.QUERY
        if value.kind == "identifier" and self._is_spelled_out(value):
            return Standing.EQUAL
        if not statement.polarity:
            return Standing.DENIED
        if within and within.fit >= max(_SOME_FIT, rival.fit if rival else _SOME_FIT):
            return Standing.WITHIN
        return Standing.CONFLICT if rival and rival.fit >= _SOME_FIT else Standing.ABSENT

    def _is_spelled_out(self, name: Value) -> bool:
        """An answer may put in code marks what the context has as a plain word, or as a JSON key."""
        wanted = name.text.lower().replace("_", " ")
        return any(whole_name(wanted, line.line.text.lower().replace("_", " ")) for line in self._ranked[:400])

    def _worked_out(self, record: ValueRecord, value: Value) -> ValueRecord:
        """With the calculation that gives the value, if there is one."""
        statement, rival = record.statement, record.rival
        near = [v for clause in (statement.clause, *statement.before, *statement.after) for v in clause.values]
        in_play = [*self._user_values, *near, *self._stated[:-3:-1]]
        lines = [*([rival.source.place] if rival and rival.fit > 0 else []), *self._ranked[:_LINES_FOR_A_SUM]]
        if not (working := work_out(value, in_play, (known for line in lines for known in line.values))):
            return record
        restated = rival is not None and rival.fit > (
            0 if rival.comparison.aspect is Aspect.UNIT else -math.log(working.chance)
        )
        holds = working.chance < _NO_COINCIDENCE and record.standing is not Standing.SWAPPED and not restated
        return replace(record, standing=Standing.DERIVED if holds else record.standing, working=working)

    def _wording(self, statement: Statement, nearest: Sequence[Source], rarity: Profile) -> WordingRecord:
        scope = self._before | self._user | profile_of(statement)
        switches = self._switches.get(telling_stems(statement.attribute), ())
        nearest = [source for line in switches for source in line.statements] or nearest
        ranked = sorted(((affinity(scope, s.profile, rarity), s) for s in nearest), key=lambda pair: -pair[0])
        links = (Link(statement, s, score, scope, compare_wording(statement, s.statement)) for score, s in ranked)
        best = next(links)
        agreeing = (link.score for link in chain([best], links) if link.comparison.agreement is not Agreement.CONFLICTS)
        return WordingRecord(statement, best, next(agreeing, 0.0))
