"""Facts by subject."""

from collections.abc import Iterable
from copy import copy
from datetime import date

from verification.knowledge.dictionary import Dictionary
from verification.knowledge.names import name_key
from verification.knowledge.records import Fact, Term


class FactIndex:
    """Immutable. An overlay or a join shares the tables that it starts from, so it costs only what is new."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        table: dict[str, list[Fact]] = {}
        for fact in facts:
            table.setdefault(name_key(fact.subject), []).append(fact)
        self._layers: tuple[tuple[dict[str, list[Fact]], frozenset[str]], ...] = ((table, frozenset()),)
        # A subject need not be a term, so the index finds its own.
        self.subjects = Dictionary(Term(found[0].subject, "subject") for found in table.values())

    def __bool__(self) -> bool:
        return any(table for table, _ in self._layers)

    def overlaid(self, changed: Iterable[Fact], removed: Iterable[str] = ()) -> FactIndex:
        """With `changed` in place of the facts of the same `reference`, and without the references in `removed`."""
        changed = list(changed)
        gone = {*removed, *(fact.reference for fact in changed)} - {""}
        rest = copy(self)
        rest._layers = tuple((table, hidden | gone) for table, hidden in self._layers)
        return FactIndex(changed).joined(rest)

    def joined(self, other: FactIndex) -> FactIndex:
        result = copy(self)
        result._layers += other._layers
        result.subjects = self.subjects.joined(other.subjects)
        return result

    def about(self, names: Iterable[str], day: date | None = None) -> list[Fact]:
        """The facts filed under any of a subject's names: those in force on `day`, or with no day all of them."""
        return [
            fact
            for key in dict.fromkeys(map(name_key, names))
            for table, hidden in self._layers
            for fact in table.get(key, ())
            if fact.reference not in hidden and (day is None or fact.in_force(day))
        ]
