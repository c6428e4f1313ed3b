"""A quantity made to say something else, with as little as possible changed."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from verification.text.spans import Span
from verification.values.base import Edit
from verification.values.measures import comparable, known_amounts
from verification.values.numerals import chinese_numeral, decimal_text
from verification.values.styles import write_like
from verification.values.units import BARE, OCCASION, Unit

if TYPE_CHECKING:
    from verification.values.quantity import Quantity

_PREFIXED = {"%": "百分之", "‰": "千分之", "‱": "万分之"}


def restated(stated: Quantity, known: Quantity) -> Edit | None:
    amounts = [known.amount] if known.high is None else [known.amount, known.high]
    same_figures = (stated.amount, stated.high) == (known.amount, known.high)
    if same_figures and stated.unit is known.unit:
        return _with_rate(stated, known.per)
    if same_figures and stated.unit is OCCASION and known.recurring:
        return _with_rate(stated, (known.unit,))
    if not same_figures and comparable(stated.unit, known.unit):
        converted = known_amounts(stated, stated.unit, known, known.unit)
        if converted and all(
            _reads_well(
                amount / min(stated.step, Fraction(1)) if "半" in stated.text else amount, stated.unit, known.unit
            )
            for amount in converted
        ):
            return with_amounts(stated, converted, stated.unit)
    if same_figures and known.unit is not BARE and stated.unit_span:
        return with_amounts(stated, amounts, known.unit)
    if known.unit is BARE or (stated.per and stated.unit is OCCASION and known.recurring):
        return None
    if stated.per and known.per and stated.per != known.per:
        return None
    return with_amounts(stated, amounts, known.unit)


def _reads_well(amount: Fraction, unit: Unit, known: Unit) -> bool:
    if unit is known or BARE in (unit, known):
        return (amount * 10**6).denominator == 1
    if "business_day" in (unit.symbol, known.symbol):
        return False
    if unit.dimension == "data" and amount >= 1000:  # Whether 4 MB is 4000 KB or 4096 is not ours to say.
        return False
    whole = unit.dimension == "time" or unit.is_count
    return (amount * (1 if whole else 100)).denominator == 1 and amount < 10_000


def _with_rate(stated: Quantity, rates: tuple[Unit, ...]) -> Edit | None:
    if len(stated.per) != 1 or len(rates) != 1:
        return None
    spellings = (*stated.per[0].names(stated.language), *stated.per[0].spellings)
    written = max((s for s in spellings if stated.text.endswith(s)), key=len, default="")
    if not written:
        return None
    name = _unit_like(rates[0], Fraction(1), written, stated, stated.per[0]).removeprefix("个")
    if article := re.search(r"\ban? $", stated.text.removesuffix(written)):
        written, name = article[0] + written, f"{'an' if name == 'hour' else 'a'} {name}"
    return stated.merged([Edit(Span(stated.span.end - len(written), stated.span.end), name)])


def with_amounts(stated: Quantity, amounts: Sequence[Fraction], unit: Unit) -> Edit | None:
    if not stated.figure_spans or (unit is not stated.unit and not stated.unit_span):
        return _afresh(stated, amounts, unit)
    if len(amounts) == len(stated.figure_spans):
        models = zip(amounts, stated.figure_spans, (stated.amount, stated.high or stated.amount), strict=False)
        edits = [Edit(span, _figure(amount, span, was, stated)) for amount, span, was in models]
    else:
        last, was = stated.figure_spans[-1], stated.high or stated.amount
        edits = [Edit(stated.number_span, _dash(stated).join(_figure(a, last, was, stated) for a in amounts))]
    if stated.unit_span:
        written = stated.written(stated.unit_span)
        number_changes = (amounts[-1] == 1) != ((stated.high or stated.amount) == 1)
        hyphened = stated.written(Span(stated.unit_span.start - 1, stated.unit_span.start)) == "-"  # "A 30-day trial".
        if unit is not stated.unit or (number_changes and not hyphened and written.isascii()):
            name = _unit_like(unit, Fraction(1) if hyphened else amounts[-1], written, stated, stated.unit)
            edits.append(Edit(stated.unit_span, name))
    return stated.merged(edits)


def _dash(stated: Quantity) -> str:
    return "至" if stated.language.code == "zh" and not stated.text[0].isascii() else "–"


def _figure(amount: Fraction, span: Span, was: Fraction, stated: Quantity) -> str:
    model = stated.written(span)
    if amount == was:
        return model
    if stated.unit.symbol == "折" and amount.denominator > 1 and "." not in model and "点" not in model:
        digits = decimal_text(amount).replace(".", "")
        return digits if model.isascii() else "".join(chinese_numeral(int(digit)) for digit in digits)
    measured = stated.unit is not BARE and stated.dimension != "ratio" and not stated.ordinal
    return write_like(amount, model, was, stated.language, measured=measured or bool(stated.per))


def _unit_like(unit: Unit, amount: Fraction, written: str, stated: Quantity, old: Unit) -> str:
    """A symbol for a symbol, a word for a word."""
    if written in _PREFIXED.values():
        return _PREFIXED.get(unit.symbol, written)
    if written.lower() in map(str.lower, old.names(stated.language)) or not unit.spellings:
        return unit.name(stated.language, amount)
    if unit is old:
        return written
    if unit.is_money and not written.isalpha():
        return unit.spellings[:2][-1]
    return unit.name(stated.language, amount) if unit.dimension == "time" and len(unit.symbol) > 3 else unit.symbol


def _afresh(stated: Quantity, amounts: Sequence[Fraction], unit: Unit) -> Edit:
    """For wording that cannot take another figure, such as 一年半 or "twice"."""
    end = max(stated.number_span.end, stated.unit_span.end if stated.unit_span else 0)
    span, language = Span(stated.span.start, end), stated.language
    times = {count: word for word, count in (language.get("numbers", "times") or {}).items()}
    if unit is OCCASION and len(amounts) == 1 and amounts[0] in times:
        return Edit(span, times[amounts[0]])
    if unit.symbol == "fraction":
        return Edit(span, f"{decimal_text(amounts[0] * 100)}%")
    if "半" in stated.text and len(amounts) == 1 and amounts[0].denominator == 2 and amounts[0] > 1:
        whole = write_like(amounts[0] - Fraction(1, 2), stated.text[0], Fraction(1), language, measured=True)
        name = unit.name(language, amounts[0]).removeprefix("个")
        return Edit(span, f"{whole}个半{name}" if unit.symbol in ("h", "month") else f"{whole}{name}半")
    model = "1" if stated.text[0].isdigit() or not stated.text[0].isalpha() else stated.text[0]
    figures = _dash(stated).join(write_like(a, model, Fraction(1), language, measured=True) for a in amounts)
    gap = "" if language.code == "zh" else " "
    return Edit(span, f"{figures}{gap}{unit.name(language, amounts[-1])}".strip())
