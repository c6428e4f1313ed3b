"""Words that give an interval with no figure: "monthly", "every week", 每季度."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from verification.text.languages import Language
from verification.text.spans import Span
from verification.values.quantity import Quantity
from verification.values.units import UNITS, Unit
from verification.values.vocabulary import Vocabulary, vocabulary


@cache
def _pattern(words: Vocabulary) -> re.Pattern[str]:
    every = f"{words.any('units', 'rates.every')}|按"
    return re.compile(f"(?P<adverb>{words.any('units', 'rates.adverbs')})|(?P<every>{every})", re.IGNORECASE)


def read_periods(text: str, language: Language, within: Span | None = None) -> Iterator[Quantity]:
    """These are too often mere adjectives for `read_values`, so only a check that expects an interval asks."""
    words = vocabulary(language)
    for found in _pattern(words).finditer(text, *(within or (0, len(text)))):
        span, unit = Span(*found.span()), None
        if found["adverb"]:
            unit = UNITS[words.table("units", "rates.adverbs")[found[0].lower()]]
        elif (named := words.unit.match(text, found.end())) and (units := words.readings(named[1])):
            span, unit = Span(span.start, named.end()), units[0]
        if unit and unit.dimension == "time":
            amount = Fraction(2 if found[0].lower().endswith(" other") else 1)
            yield Quantity(
                span=span,
                text=span.of(text),
                language=language,
                amount=amount,
                number_span=span,
                unit=unit,
                recurring=True,
            )


def period_like(unit: Unit, model: Quantity) -> str | None:
    """Once in each `unit`, worded as the model is."""
    words = vocabulary(model.language)
    adverbs = words.table("units", "rates.adverbs")
    if model.text.lower() in adverbs:
        return next((word for word, symbol in adverbs.items() if symbol == unit.symbol), None)
    lead = _pattern(words).match(model.text)
    gap = "" if model.language.code == "zh" else " "
    name = unit.name(model.language, Fraction(1)).removeprefix("个")
    return f"{lead[0].removesuffix(' other')}{gap}{name}" if lead else None
