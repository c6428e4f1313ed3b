from collections.abc import Iterable, Mapping


class Totals(dict[str, float]):
    """Figures by name. One that nothing added to is 0."""

    @classmethod
    def of(cls, parts: Iterable[Mapping[str, float]]) -> Totals:
        totals = cls()
        for part in parts:
            totals.add(part)
        return totals

    def __missing__(self, name: str) -> float:
        return 0

    def add(self, figures: Mapping[str, float]) -> None:
        for name, amount in figures.items():
            self[name] = self.get(name, 0) + amount

    def each(self, word: str) -> dict[str, float]:
        """The figures `word:detail`, by detail."""
        return {name[len(word) + 1 :]: amount for name, amount in self.items() if name.startswith(f"{word}:")}


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
