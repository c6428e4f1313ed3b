"""The patterns by which values are read in one language, built once from the packs."""

import re
from functools import cache
from typing import Any

from verification.text.languages import Language, alternation
from verification.text.languages.pack import LETTER
from verification.values.units import UNITS, Unit, counted

_REACH = 32  # How far before a figure its qualifiers are looked for.


class Before:
    """Finds a word that ends just before a place. The text is read backwards, so one anchored match does it."""

    def __init__(self, entries: list[str]) -> None:
        self._words = re.compile(f" ?({alternation(e[::-1] for e in entries if e[:3] != 're:')})", re.IGNORECASE)
        patterns = [entry for entry in entries if entry[:3] == "re:"]
        self._patterns = re.compile(f"{alternation(patterns)} ?$", re.IGNORECASE) if patterns else None

    def __call__(self, text: str, place: int) -> str:
        """The word, with the gap after it, or nothing."""
        window = text[max(0, place - _REACH) : place]
        if found := self._words.match(window[::-1]):
            return found[0][::-1]
        return found[0] if self._patterns and (found := self._patterns.search(window)) else ""


class Vocabulary:
    """Chinese and English are read in any text, since they turn up in every language's shops and manuals."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.packs = list(dict.fromkeys([language, Language("en"), Language("zh")]))
        self.decimal_mark: str = language.get("numbers", "decimal_mark") or "."
        self.units = self._units()
        self.unit = re.compile(
            f"[ -]?(?!{self.any('units', 'not_units')})({alternation(self.units).replace(f'(?<![{LETTER}])', '')})",
            re.IGNORECASE,
        )
        self.currency = Before([s for s, units in self.units.items() if units[0].is_money and _leads(s)])
        self.before = cache(lambda topic, key: Before(self.words(topic, key)))
        self.after = cache(lambda topic, key: re.compile(f" ?({self.any(topic, key)})", re.IGNORECASE))
        self.table = cache(self._table)

    def words(self, topic: str, key: str) -> list[str]:
        return [word for pack in self.packs for word in pack.words(topic, key)]

    def any(self, topic: str, key: str) -> str:
        return alternation(self.words(topic, key))

    def _table(self, topic: str, key: str) -> dict[str, Any]:
        tables = [pack.get(topic, key) or {} for pack in reversed(self.packs)]
        return {word.lower(): entry for table in tables for word, entry in table.items()}

    def _units(self) -> dict[str, tuple[Unit, ...]]:
        named = [(name.lower(), unit) for pack in self.packs for unit in UNITS.values() for name in unit.names(pack)]
        spelled = [(spelling, unit) for unit in UNITS.values() for spelling in unit.spellings]
        lowered = [(s.lower(), unit) for s, unit in spelled if len(s) > 1 and s.lower() not in dict(spelled)]
        counters = [(noun, counted(noun)) for noun in self.words("units", "counters")]
        units: dict[str, tuple[Unit, ...]] = {}
        for spelling, unit in (*named, *spelled, *lowered, *counters):
            units[spelling] = tuple(dict.fromkeys((*units.get(spelling, ()), unit)))
        return units

    def readings(self, spelling: str) -> tuple[Unit, ...]:
        """The units that a spelling may mean. A single letter keeps its case: 5G is not five grams."""
        return self.units.get(spelling) or (self.units.get(spelling.lower(), ()) if len(spelling) > 1 else ())


def _leads(spelling: str) -> bool:
    return spelling[-1] in "$€£¥₹₩" or (spelling.isupper() and len(spelling) == 3) or spelling in ("人民币", "港币")


@cache
def vocabulary(language: Language) -> Vocabulary:
    return Vocabulary(language)
