"""More examples from one right sentence, by changing one thing in it, in its context, or in both alike."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from verification.text.normalise import normalise
from verification.text.spans import Span, edited
from verification.training.examples import Error, Example
from verification.values import Edit, Quantity, Relation, Value, read_values
from verification.values.restating import with_amounts
from verification.values.units import UNITS, Unit

_PASSAGE_BREAK = "\n\n\n"
_SMALLER_UNITS = [  # With how many of the small make one of the large, as people reckon.
    ("week", "d", 7),
    ("d", "h", 24),
    ("h", "min", 60),
    ("min", "s", 60),
    ("s", "ms", 1000),
    ("year", "month", 12),
    ("g", "mg", 1000),
    ("kg", "g", 1000),
    ("mg", "μg", 1000),
    ("L", "mL", 1000),
    ("km", "m", 1000),
    ("m", "cm", 100),
    ("GB", "MB", 1024),
    ("TB", "GB", 1024),
    ("成", "%", 10),
]
_FACTORS = [Fraction(n) for n in ("1/2", "2/3", "3/4", "4/5", "6/5", "4/3", "3/2", "2", "3", "10")]

Opposites = dict[str, list[str]]


def read_opposites(path: Path) -> Opposites:
    opposites: Opposites = defaultdict(list)
    for group in tomllib.loads(path.read_text(encoding="utf-8"))["groups"]:
        for word in group.split("|"):
            opposites[word] += (other for other in group.split("|") if other != word)
    return dict(opposites)


@lru_cache(maxsize=1)  # A source's sentences come one after another.
def _read_context(passages: tuple[str, ...]) -> tuple[str, Sequence[Value]]:
    text = _PASSAGE_BREAK.join(normalise(passage).normal for passage in passages)
    return text, read_values(text)


class Alterations:
    """Each method yields sets of examples that differ in one place."""

    def __init__(self, sentence: Example, chance: random.Random) -> None:
        self._sentence, self._chance = sentence, chance
        self._claim = normalise(sentence.answer.response).normal
        self._context, self._known = _read_context(tuple(sentence.answer.context))
        stated = read_values(self._claim)
        sources = [[known for known in self._known if value.relation(known).agrees] for value in stated]
        self._traced = [
            (value, found[0])
            for value, found in zip(stated, sources, strict=True)
            if len(found) == 1 and value.confidence == 1
        ]
        # A sum, or a comparison with the user's figure, would not survive a change to the context.
        self._only_quotes = all(sources) and not read_values(normalise(sentence.answer.query).normal)

    def _example(self, edit: Edit, *in_context: Edit, wrong: bool) -> Example:
        context = tuple(edited(self._context, in_context).split(_PASSAGE_BREAK))
        answer = replace(self._sentence.answer, response=edited(self._claim, [edit]), context=context)
        errors = (Error(Span(edit.span.start, edit.span.start + len(edit.text)), True),) if wrong else ()
        return replace(self._sentence, collection="altered", answer=answer, wrong=wrong, errors=errors)

    def _as_written(self, span: Span) -> Edit:
        return Edit(span, span.of(self._claim))

    def _both_ways(self, edit: Edit, *in_context: Edit) -> list[Example]:
        """`in_context` makes the same change to the context, which turns right and wrong around."""
        same = self._as_written(edit.span)
        examples = [self._example(same, wrong=False), self._example(edit, wrong=True)]
        if in_context:
            examples += [self._example(edit, *in_context, wrong=False), self._example(same, *in_context, wrong=True)]
        return examples

    def swapped_values(self) -> Iterator[list[Example]]:
        for value, source in self._traced:
            rivals = [k for k in self._known if k.kind == value.kind and value.relation(k) is Relation.DIFFERENT]
            if rivals and (edit := value.restate(rival := self._chance.choice(rivals))):
                exchange = [change for change in (source.restate(rival), rival.restate(source)) if change]
                free = self._only_quotes and len(exchange) == 2 and all(rival is not s for _, s in self._traced)
                yield self._both_ways(edit, *(exchange if free else ()))

    def other_amounts(self) -> Iterator[list[Example]]:
        for value, source in self._traced:
            if _is_plain(value) and isinstance(value, Quantity) and isinstance(source, Quantity):
                factor = self._factor(value.amount)
                changed = (
                    [source.with_amount(source.amount * factor)] if self._only_quotes and _is_plain(source) else []
                )
                yield self._both_ways(value.with_amount(value.amount * factor), *changed)

    def _factor(self, amount: Fraction) -> Fraction:
        return self._chance.choice([f for f in _FACTORS if (amount * f / Fraction(1, amount.denominator)) % 1 == 0])

    def conversions(self) -> Iterator[list[Example]]:
        """A new amount, in one unit in the context and in another in the sentence."""
        for value, source in self._traced if self._only_quotes else ():
            if not (isinstance(value, Quantity) and isinstance(source, Quantity) and value.unit_span):
                continue
            rows = [row for row in _SMALLER_UNITS if source.unit.symbol in row]
            rows = [row for row in rows if row[0] != "成" or value.language.code == source.language.code == "zh"]
            if rows and _is_plain(value) and _is_plain(source):
                yield self._converted(value, source, *self._chance.choice(rows))

    def _converted(self, value: Quantity, source: Quantity, large: str, small: str, ratio: int) -> list[Example]:
        counts = ["1/2", "1", "3/2", "2", "3", "4", "5"] if ratio in (12, 24, 60, 1024) else list("123456")
        counts = ["1/10", "1/5", "1/4", "2/5", "1/2", "1", "3/2", "2", "5"] if ratio in (100, 1000) else counts
        right, wrong = map(Fraction, self._chance.sample(counts, 2))
        units: list[tuple[Unit, int]] = self._chance.sample([(UNITS[large], 1), (UNITS[small], ratio)], 2)
        (known_unit, known_scale), (unit, scale) = units
        wrong_amount = self._chance.choice([wrong * scale, wrong * scale, right * known_scale])
        edits = [with_amounts(value, [amount], unit) for amount in (right * scale, wrong_amount)]
        known = with_amounts(source, [right * known_scale], known_unit)
        return [
            self._example(edit or self._as_written(value.span), *filter(None, [known]), wrong=bool(number))
            for number, edit in enumerate(edits)
        ]

    def opposite_words(self, opposites: Opposites, words: re.Pattern[str]) -> Iterator[list[Example]]:
        for found in words.finditer(self._claim):
            yield self._both_ways(Edit(Span(*found.span()), self._chance.choice(opposites[found[0]])))


def _is_plain(value: Value) -> bool:
    return isinstance(value, Quantity) and len(value.figure_spans) == 1 and value.amount > 0
