"""One domain's rows of one kind, indexed for the engine. Small changes lie over the index until it is rebuilt."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from anchors.models import Entry, Fact, Term
from verification.knowledge.dictionary import Dictionary
from verification.knowledge.facts import FactIndex

_LARGEST_OVERLAY = 2_000


class Listed(tuple[Any, ...]):
    """Records of a kind that is few enough to index afresh on every change."""

    def overlaid(self, changed: Iterable[Any], removed: Iterable[str]) -> Listed:
        gone = set(removed)
        return Listed((*(record for record in self if record.reference not in gone), *changed))

    def joined(self, other: Listed) -> Listed:
        return Listed((*self, *other))


_INDEXES: dict[type[Entry], Callable[[Iterable[Any]], Any]] = {Term: Dictionary, Fact: FactIndex}


@dataclass(frozen=True, slots=True)
class Index:
    model: type[Entry]
    domain: str
    base: Any
    base_version: int
    current: Any  # `base`, with what has changed since laid over it.
    version: int  # The number of a revision at which `current` was true.

    @classmethod
    def read(cls, model: type[Entry], domain: str, version: int) -> Self:
        base = _INDEXES.get(model, Listed)(_records(model, domain))
        return cls(model, domain, base, version, base, version)

    def caught_up(self, version: int) -> Self:
        history = self.model.history.filter(revision__number__gt=self.base_version)
        touched = list(history.values_list("id", flat=True)[:_LARGEST_OVERLAY])
        if len(touched) == _LARGEST_OVERLAY:
            return self.read(self.model, self.domain, version)
        gone = {f"{self.model.noun()}:{pk}" for pk in touched}
        current = self.base.overlaid(_records(self.model, self.domain, pk__in=touched), gone)
        return replace(self, current=current, version=version)


def _records(model: type[Entry], domain: str, **filters: Any) -> list[Any]:
    return [row.record() for row in model.objects.filter(domain=domain, **filters).order_by("pk").iterator()]
