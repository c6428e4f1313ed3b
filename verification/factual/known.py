"""A curated fact, read by the same parser as the answers that it is compared with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from itertools import combinations

from verification.findings import Evidence, Origin
from verification.knowledge.names import name_key
from verification.knowledge.records import Fact
from verification.parsing.clauses import Clause
from verification.parsing.cues import CONCEPTS, Bag, Cue, cues_of, read_cues
from verification.parsing.statements import Statement, phrase_clause
from verification.text.languages import LANGUAGES, Language, detect
from verification.text.normalise import fold
from verification.text.spans import Span
from verification.values import Quantity, Value, read_values
from verification.values.fields import with_header
from verification.values.periods import read_periods
from verification.values.units import UNITS

_RATES = {concept: UNITS[symbol] for symbol, concept in CONCEPTS["implied_by_rate"].items()}
_STRAY_WORDS = 1.0  # "4 tablets" is a value with a noun. With more words than this it is text that holds a number.


@dataclass(eq=False)
class Known:
    fact: Fact

    @cached_property
    def language(self) -> Language:
        """A fact has few small words to tell by, so failing those the pack that knows most of its words wins."""
        text = fold(f"{self.fact.attribute} {self.fact.value} {self.fact.unit} {self.fact.condition}")
        likeliest = detect(text)
        if likeliest.code == "zh":
            return likeliest

        def familiar(pack: Language) -> int:
            units = (value for value in read_values(text, pack) if isinstance(value, Quantity) and value.unit_span)
            return sum(bool(cue.concepts) for cue in read_cues(text, pack)) + len(list(units))

        return max((likeliest, *(pack for pack in LANGUAGES if pack.code != "zh")), key=familiar)

    @cached_property
    def written(self) -> str:
        gap = " " if self.fact.unit[:1].isalpha() and self.fact.unit < "一" else ""
        return f"{self.fact.value}{gap}{self.fact.unit}"

    @cached_property
    def text(self) -> str:
        return fold(self.written).strip()

    @cached_property
    def items(self) -> tuple[str, ...]:
        """The members of a closed list."""
        return tuple(filter(None, map(str.strip, fold(self.fact.value).split("|")))) if "|" in self.text else ()

    @cached_property
    def names(self) -> tuple[tuple[Cue, ...], ...]:
        """The cues of its attribute, and of each alias."""
        names = (fold(name).replace("_", " ") for name in (self.fact.attribute, *self.fact.attribute_aliases))
        return tuple(cues_of(name, self.language) for name in names)

    @cached_property
    def condition(self) -> Clause | None:
        return phrase_clause(fold(self.fact.condition), self.language) if self.fact.condition else None

    @cached_property
    def value(self) -> Value | None:
        """None if the value is text or a list."""
        found = read_values(self.text, self.language) or list(read_periods(self.text, self.language))
        if self.items or len(found) != 1:
            return None
        rest = Clause(self.text, Span(0, len(self.text)), self.language, tuple(found))
        words = [
            cue for cue in rest.words if not cue.span.overlaps(found[0].span) and not cue.concepts & {"max", "min"}
        ]
        allowed = _STRAY_WORDS if isinstance(found[0], Quantity) else 0
        if sum(cue.weight for cue in words) > allowed + len(cues_of(fold(self.fact.unit), self.language)):
            return None
        return self._as_the_attribute_says(with_header(found[0], fold(self.fact.attribute).replace("_", " ")))

    def _as_the_attribute_says(self, value: Value) -> Value:
        if not isinstance(value, Quantity):
            return value
        concepts = Bag(self.names[0]).concepts
        if value.dimension == "time":
            return replace(value, recurring=value.recurring or "frequency" in concepts)
        rates = (unit for concept, unit in _RATES.items() if concept in concepts)
        dimensions = {unit.dimension for unit in value.per}
        return replace(value, per=(*value.per, *(unit for unit in rates if unit.dimension not in dimensions)))

    @cached_property
    def statement(self) -> Statement:
        clause = Clause(self.text, Span(0, len(self.text)), self.language, (self.value,) if self.value else ())
        clause.header = fold(self.fact.attribute)
        return Statement(clause, self.value, before=(self.condition,) if self.condition else ())

    @cached_property
    def bag(self) -> Bag:
        """Every word that the fact accounts for."""
        around = cues_of(fold(f"{self.fact.subject} {self.fact.condition}"), self.language)
        return Bag(
            [*(cue for name in self.names for cue in name), *around, *self.statement.attribute],
            self.statement.bag.concepts,
        )

    def describe(self, language: Language) -> str:
        fact, key = self.fact, "conditional_fact" if self.fact.condition else "fact"
        value = ", ".join(self.items) or self.written
        return language.message(
            "facts", key, subject=fact.subject, attribute=fact.attribute, condition=fact.condition, value=value
        )

    def evidence(self, language: Language, score: float = 1.0) -> Evidence:
        source = self.fact.source or language.message("facts", "unnamed_source")
        dated = self.fact.updated.isoformat() if self.fact.updated else None
        quote, reference = self.describe(language), self.fact.reference or None
        return Evidence(Origin.FACT, source, quote, match_score=round(score, 2), dated=dated, reference=reference)

    def agrees_with(self, other: Known) -> bool:
        if self.value and other.value:
            return self.value.relation(other.value).agrees and other.value.relation(self.value).agrees
        return set(map(name_key, self.items or [self.text])) == set(map(name_key, other.items or [other.text]))


known = lru_cache(maxsize=50_000)(Known)


def by_attribute(facts: Iterable[Fact]) -> list[list[Known]]:
    groups: dict[str, list[Known]] = {}
    for fact in facts:
        groups.setdefault(name_key(fact.attribute), []).append(known(fact))
    return list(groups.values())


def in_force(group: Iterable[Known], day: date) -> list[Known]:
    """Of one source's values for one condition, the one that began last has replaced the others."""
    current = sorted((k for k in group if k.fact.in_force(day)), key=lambda k: k.fact.valid_from or date.min)
    return list({(name_key(k.fact.condition), k.fact.source): k for k in current}.values())


def disputes(group: Sequence[Known]) -> list[Known]:
    """Of facts in force on one attribute, those to which another source gives a different value."""
    pairs = combinations(group, 2)
    at_odds = (
        p
        for p in pairs
        if name_key(p[0].fact.condition) == name_key(p[1].fact.condition) and not p[0].agrees_with(p[1])
    )
    return list(dict.fromkeys(member for pair in at_odds for member in pair))
