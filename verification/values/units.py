import tomllib
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from verification.text.languages import Language

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_FAHRENHEIT_ZERO = Fraction(-160, 9)
# These stand for a word in each language, and are never written themselves.
_KEYS_ONLY = frozenset({"jin", "jiao", "fraction", "occasion", "eurocent", "×", "t", "pp"})


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    """There is one instance of each, so they compare by identity."""

    symbol: str
    dimension: str
    factor: Fraction = Fraction(1)

    @property
    def is_money(self) -> bool:
        return self.dimension.isupper() and not self.is_count

    @property
    def is_count(self) -> bool:
        return self.dimension.startswith("count:")

    @property
    def spellings(self) -> list[str]:
        """How it is written whatever the language."""
        own = [] if self.symbol in _KEYS_ONLY or "_" in self.symbol else [self.symbol]
        return [*own, *_TABLE[self.symbol][2:]] if self.symbol in _TABLE else []

    def to_base(self, amount: Fraction) -> Fraction:
        if self.symbol == "°F":
            return amount * self.factor + _FAHRENHEIT_ZERO
        return amount if self.factor == 1 else amount * self.factor

    def from_base(self, base: Fraction) -> Fraction:
        return (base - _FAHRENHEIT_ZERO if self.symbol == "°F" else base) / self.factor

    def names(self, language: Language) -> list[str]:
        """Singular, plural, then the others."""
        return list(language.topic("units").get("names", {}).get(self.symbol, ()))

    def name(self, language: Language, amount: Fraction) -> str:
        names = self.names(language) or [self.symbol]
        return names[0] if amount == 1 else names[:2][-1]


UNITS = {symbol: Unit(symbol, row[0], Fraction(row[1])) for symbol, row in _TABLE.items()}
BARE = Unit("", "")
OCCASION = UNITS["occasion"]


@lru_cache(maxsize=10_000)
def counted(noun: str) -> Unit:
    return Unit(noun, f"count:{noun}")
