"""A figure with its currency or unit, and the other end of its range."""

import re
from fractions import Fraction

from verification.text.spans import Span
from verification.values.figures import Figure, read_figure
from verification.values.numerals import DIGITS, HAN_NUMERAL, parse_number
from verification.values.quantity import Quantity
from verification.values.units import BARE, OCCASION, UNITS, Unit
from verification.values.vocabulary import Vocabulary

_HALF = Fraction(1, 2)
_VAGUE_OR_HALF = re.compile("(个半|个多|多|余|来)(?=[一-鿿])")
_PARTS = re.compile(f"([0-9{HAN_NUMERAL}]+)分之")
_PART_UNITS = {"百": UNITS["%"], "千": UNITS["‰"], "万": UNITS["‱"]}
_SLASHED = re.compile(r"([1-9])/([2-9]|10)(?![0-9/])")
_MIXED = re.compile(r"([0-9]{1,3}) ([1357]/[2348])(?![0-9/])")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
_DASH = re.compile(r" ?(?:[-–—~]|——|--) ?")
_CURRENCY = re.compile(r" ?(?:[A-Z]{0,2}[$€£¥₹₩] ?|[A-Z]{3} )")
_SMALLER = re.compile("零|又|,? and | ?")
_TENTHS = re.compile("[1-9一二三四五六七八九](?![0-9一-鿿])|[一二三四五六七八九](?=[的左以])")
_NO_FRACTION = re.compile(r"[- ](?:li[fv]e|part|past|time|way)")
_SURE, _LIKELY, _DOUBTFUL = 1.0, 0.9, 0.6


def read_quantity(text: str, start: int, words: Vocabulary) -> Quantity | None:
    first = _special(text, start, words) or _single(text, start, words)
    if first is None:
        return None
    found = _one_in(first, text, words) or _with_range(first, text, words) or _with_remainder(first, text, words)
    found.confidence = min(found.confidence, _confidence(found, text, words))
    found.text = found.span.of(text)
    return found if found.confidence else None


def _confidence(found: Quantity, text: str, words: Vocabulary) -> float:
    """Digits always mean a number. Words may be an article, a pronoun or part of a name."""
    figure = found.written(found.number_span)
    if found.unit is OCCASION and figure.lower() in ("once", "一"):
        return _DOUBTFUL
    if figure[-1:].isdigit() or any(map(str.isdigit, figure)):
        return _SURE
    if figure in ("一", "二") and text[found.span.start - 1 : found.span.start] == "第":  # 第二天 is "the next day".
        return _DOUBTFUL
    if (
        figure.lower() == "one"
        and found.unit is BARE
        and words.before("numbers", "before_pronoun")(text, found.span.start)
    ):
        return 0.0
    if figure.lower() in words.words("numbers", "articles"):
        return _LIKELY if found.dimension == "time" and found.unit.symbol not in ("s", "quarter") else 0.0
    if found.unit is not BARE:
        return _DOUBTFUL if found.amount == 1 and found.unit.is_count and found.unit is not OCCASION else _SURE
    if figure[0] in HAN_NUMERAL:
        return _LIKELY if len(figure) > 1 and not set(figure) <= DIGITS.keys() else 0.0
    return _DOUBTFUL if found.amount <= 1 else _LIKELY


def _made(figure: Figure, text: str, words: Vocabulary, *, plain: bool = True) -> Quantity:
    span = Span(figure.start, figure.end)
    return Quantity(
        span=span,
        text=span.of(text),
        language=words.language,
        amount=figure.amount,
        high=figure.high,
        number_span=span,
        figure_spans=(span,) if plain and not figure.vague else (),
        step=figure.step,
        approximate=figure.vague,
    )


def _measure(found: Quantity, units: tuple[Unit, ...], span: Span, text: str) -> Quantity:
    found.unit, found.other_units, found.unit_span = units[0], units[1:], span
    return _reaching(found, span, text)


def _reaching(found: Quantity, span: Span, text: str) -> Quantity:
    found.span = Span(min(found.span.start, span.start), max(found.span.end, span.end))
    found.text = found.span.of(text)
    return found


def _add_unit(found: Quantity, text: str, place: int, words: Vocabulary) -> bool:
    if (unit := words.unit.match(text, place)) and (units := words.readings(unit[1])):
        decade = unit[1] == "s" and found.amount % 10 == 0 and 1800 <= found.amount < 2100
        letter = len(unit[1]) == 1 and unit[1].isascii() and unit[1].isalpha()
        if not decade and not (
            letter and (not found.text[-1].isdigit() or re.match(r"[0-9']|-[a-z]{3}", text[unit.end() :][:4]))
        ):
            _measure(found, units, Span(*unit.span(1)), text)
            return True
    return False


def _special(text: str, start: int, words: Vocabulary) -> Quantity | None:
    """百分之五, 三分之一, 1/2, 半年, "half an hour" and "twice"."""
    if (parts := _PARTS.match(text, start)) and (figure := read_figure(text, parts.end(), words)):
        if unit := _PART_UNITS.get(parts[1]):
            return _measure(_made(figure, text, words), (unit,), Span(*parts.span()), text)
        whole = parse_number(parts[1])
        return _fraction(figure.amount / whole, Span(start, figure.end), text, words) if whole else None
    if mixed := _MIXED.match(text, start):
        return _fraction(int(mixed[1]) + Fraction(mixed[2]), Span(*mixed.span()), text, words)
    if text[start].isdigit():
        slashed = _SLASHED.match(text, start)
        proper = slashed and int(slashed[1]) < int(slashed[2]) and text[start - 1 : start] != "/"
        return _fraction(Fraction(slashed[0]), Span(*slashed.span()), text, words) if slashed and proper else None
    if text.startswith(("半", "一半"), start):
        return _fraction(_HALF, Span(start, text.index("半", start) + 1), text, words)
    if part := words.after("numbers", "fractions").match(text, start):
        return _fraction(
            Fraction(words.table("numbers", "fractions")[part[1].lower()]), Span(*part.span()), text, words
        )
    if times := words.after("numbers", "times").match(text, start):
        count = words.table("numbers", "times")[times[1].lower()]
        found = _made(Figure(Fraction(count), *times.span()), text, words, plain=False)
        found.unit, found.other_units = OCCASION, (UNITS["×"],)
        return found
    return None


def _fraction(amount: Fraction, span: Span, text: str, words: Vocabulary) -> Quantity:
    found = _made(Figure(amount, *span, step=Fraction(1, 100)), text, words, plain=False)
    if found.text == "一半" or not _add_unit(found, text, span.end, words):
        found.unit = UNITS["fraction"] if amount < 1 else BARE
        found.confidence = 0.0 if found.text == "半" or _NO_FRACTION.match(text, span.end) else _LIKELY
    return found


def _one_in(part: Quantity, text: str, words: Vocabulary) -> Quantity | None:
    """ "Six in ten". With digits, as in "6 in 10 days", it is more often something else."""
    link = part.unit is BARE and part.text.isalpha() and words.after("numbers", "out_of").match(text, part.span.end)
    whole = _single(text, link.end() + 1, words) if link and text[link.end() + 1 : link.end() + 2].isalpha() else None
    if not whole or whole.unit is not BARE or not 0 < part.amount < whole.amount:
        return None
    span = Span(part.span.start, whole.span.end)
    found = _made(Figure(part.amount / whole.amount, *span, step=Fraction(1, 100)), text, words, plain=False)
    found.unit, found.confidence, found.approximate = UNITS["fraction"], _LIKELY, True
    return found


def _single(text: str, start: int, words: Vocabulary) -> Quantity | None:
    sign = words.currency(text, start) if text[start : start + 1].isdigit() else ""
    units = words.readings(sign.strip()) if sign else ()
    if (figure := read_figure(text, start, words, money=bool(units))) is None:
        return None
    found = _made(figure, text, words)
    if units:
        _measure(found, units, Span(start - len(sign), start - len(sign) + len(sign.strip())), text)
        again = words.unit.match(text, figure.end)  # $5 USD, 人民币5元.
        if again and set(named := words.readings(again[1])) & set(units):
            found.unit, found.other_units = next(unit for unit in units if unit in named), ()
            _reaching(found, Span(*again.span()), text)
    elif ordinal := _ORDINAL.match(text, figure.end):
        found.ordinal = True
        _reaching(found, Span(*ordinal.span()), text)
    else:
        _add_trailing_unit(found, text, words)
    return _signed(found, text, words)


def _add_trailing_unit(found: Quantity, text: str, words: Vocabulary) -> None:
    between = _VAGUE_OR_HALF.match(text, found.span.end) or words.after("numbers", "and_a_half").match(
        text, found.span.end
    )
    if between and _add_unit(found, text, between.end(), words):
        if between[1][-1] in "多余来":
            found.approximate = True
        else:
            found.amount, found.step, found.figure_spans = found.amount + _HALF, _HALF, ()
    else:
        _add_unit(found, text, found.span.end, words)
    if found.unit.symbol == "折" and found.amount > 10:  # 八五折 and 85折 are 8.5折.
        found.amount, found.step = found.amount / 10, found.step / 10


def _signed(found: Quantity, text: str, words: Vocabulary) -> Quantity:
    start = found.span.start
    dash = text[start - 1 : start] == "-" and not re.match(r"[0-9A-Za-z%)°-]", text[max(0, start - 2) : start - 1])
    sign = "-" if dash else words.before("numbers", "minus")(text, start) if found.dimension == "temperature" else ""
    if sign and (found.unit is BARE or found.dimension in ("temperature", "ratio") or found.unit.is_money):
        found.amount = -found.amount
        if found.number_span.start == start:
            found.number_span = Span(start - len(sign), found.number_span.end)
        found.figure_spans = (found.number_span,) if dash and found.number_span.start < start else ()
        _reaching(found, Span(start - len(sign), start), text)
    return found


def _with_remainder(found: Quantity, text: str, words: Vocabulary) -> Quantity:
    """一年半, 三成五, 3块5, "an hour and a half", 1小时30分钟."""
    end = found.span.end
    if found.dimension == "time" or found.unit.symbol in ("成", "分", "×", ""):
        half = words.after("numbers", "and_a_half").match(text, end)
        if half or (
            found.dimension
            and text.startswith("半", end)
            and not text.startswith(("半衰", "半年", "半小", "半个"), end)
        ):
            found.unit = UNITS["min"] if found.unit.symbol == "分" else found.unit
            return _plus(found, _HALF, half.end() if half else end + 1, text)
    if found.text[-1] in "成块" and (tenths := _TENTHS.match(text, end)):
        return _plus(found, (parse_number(tenths[0]) or Fraction(0)) / 10, tenths.end(), text)
    if found.dimension == "time" and (gap := _SMALLER.match(text, end)) and text[gap.end() : gap.end() + 1].isalnum():
        rest = _single(text, gap.end(), words)
        if rest and rest.unit.symbol == "分":
            rest.unit = UNITS["min"]
        if rest and _NEXT_SMALLER.get(found.unit.symbol) == rest.unit.symbol and rest.base < found.unit.factor:
            found.amount, found.unit = rest.unit.from_base(found.base), rest.unit
            return _plus(found, rest.amount, rest.span.end, text)
    return found


_NEXT_SMALLER = {"year": "month", "h": "min", "min": "s"}


def _plus(found: Quantity, amount: Fraction, end: int, text: str) -> Quantity:
    found.amount, found.step, found.figure_spans = found.amount + amount, Fraction(1, amount.denominator), ()
    found.number_span = Span(found.number_span.start, end)
    return _reaching(found, found.number_span, text)


def _with_range(low: Quantity, text: str, words: Vocabulary) -> Quantity | None:
    link = _link(low, text, words)
    if link is None or low.high is not None or low.ordinal:
        return None
    sign = _CURRENCY.match(text, link.end())
    place = sign.end() if sign else link.end() + (text[link.end() : link.end() + 1] in (" ", "-", "+"))
    high = _special(text, place, words) if text.startswith("百分之", place) else _single(text, place, words)
    if high is None or high.high is not None or not _confidence(high, text, words):
        return None
    if low.unit is not BARE and high.unit is not low.unit and not (high.unit is BARE and low.span < low.number_span):
        return None
    amount = low.amount
    if low.step <= 1 < high.step and amount < high.amount / 1000:  # 3-5万.
        amount *= 10 ** (
            len(str(int(high.amount))) - len(re.split("[.,万亿千 kKmMb]", high.written(high.number_span))[0])
        )
    if amount >= high.amount or _is_change(low, high, link, text, words):
        return None
    plain = low.figure_spans and high.figure_spans and amount == low.amount
    low.amount, low.high, low.step = amount, high.amount, min(low.step, high.step)
    low.figure_spans = (low.number_span, high.number_span) if plain else ()
    low.number_span = Span(low.number_span.start, high.number_span.end)
    if high.unit_span and not (low.unit_span and low.unit_span.start == low.span.start):
        low.unit, low.other_units, low.unit_span = high.unit, high.other_units, high.unit_span
    return _reaching(low, high.span, text)


def _link(low: Quantity, text: str, words: Vocabulary) -> re.Match[str] | None:
    end = low.span.end
    if link := _DASH.match(text, end) or words.after("numbers", "range").match(text, end):
        return link
    link = words.after("numbers", "between_and").match(text, end)
    return link if link and words.before("numbers", "between")(text, low.span.start) else None


def _is_change(low: Quantity, high: Quantity, link: re.Match[str], text: str, words: Vocabulary) -> bool:
    """ "From $10 to $14" is more often a rise than a range."""
    start = low.span.start
    if link.re is _DASH or not words.before("numbers", "from")(text, start):
        return False
    shares_unit = low.unit is BARE and high.unit is not BARE
    return not shares_unit and not words.before("numbers", "ranging_from")(text, start)
