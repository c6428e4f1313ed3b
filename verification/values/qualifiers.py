"""The words around a quantity that give it a rate, a bound or a margin."""

import re
from fractions import Fraction
from functools import cache

from verification.text.languages.pack import LETTER
from verification.text.spans import Span
from verification.text.words import stem
from verification.values.quantity import Bound, Quantity
from verification.values.units import BARE, OCCASION, UNITS, Unit, counted
from verification.values.vocabulary import Before, Vocabulary

_OPPOSITE = {Bound.OVER: Bound.AT_MOST, Bound.UNDER: Bound.AT_LEAST}
_NOUN = re.compile(f" ?([{LETTER}]+)")
_CLAUSE_TAIL = re.compile(r"[^，。；;,!?！？\n|]*$")
_LEADING_REACH = 16


class _Qualifiers:
    def __init__(self, words: Vocabulary) -> None:
        self.words = words
        bounds = [(bound, bound.name.lower()) for bound in Bound if bound]
        self.bounds = {w.lower(): bound for bound, name in bounds for w in words.words("numbers", f"bounds.{name}")}
        self.bound = Before(list(self.bounds))
        after = (f"(?P<{bound.name}>{words.any('numbers', f'bounds_after.{name}')})" for bound, name in bounds)
        self.after = re.compile(
            f"(?: of [a-z]+)? ?(?:{'|'.join(after)}|{words.any('numbers', 'approximately_after')})", re.IGNORECASE
        )
        links, adverbs = words.any("units", "rates.per"), words.any("units", "rates.adverbs")
        per = f"(?: ?[/·] ?\\(?| ?(?P<per>{links}) ?| (?P<adverb>{adverbs}))"
        self.per = re.compile(per, re.IGNORECASE)
        self.noun_per = re.compile(
            f"(?: [{LETTER}]+)?? ?(?P<noun>[{LETTER}]{{3,}}|请求|调用|消息|体重)(?={per})", re.IGNORECASE
        )
        leading = "|".join(words.words("units", "rates.leading"))
        self.leading = re.compile(
            f"(?:{leading}|(?<![第下上前后])(?:{words.any('units', 'rates.leading_one')})(?=[天日次年周]|小时|个月))"
        )


_qualifiers = cache(_Qualifiers)


def qualify(found: Quantity, text: str, words: Vocabulary, floor: int) -> None:
    """Look no further back than `floor`, where the value before this one ends."""
    patterns = _qualifiers(words)
    _add_rates(found, text, patterns)
    start = found.span.start
    if found.unit is BARE and words.before("numbers", "aged")(text, start):
        found.unit, found.other_units = UNITS["year"], (BARE,)
    if text[start - 1 : start] == "第":
        found.ordinal = True
    elif found.dimension == "time" and words.before("units", "rates.every")(text, start):
        found.recurring = True
    else:
        _add_bound(found, text, patterns)
    if found.dimension != "time" or found.unit.symbol in ("h", "min"):
        leading = leading_rates(text, max(floor, start - _LEADING_REACH), start, words)
        found.per += tuple(unit for unit in leading if unit not in found.per and unit is not found.unit)
    if found.per:
        found.confidence = 1.0


def _rate_unit(text: str, place: int, words: Vocabulary) -> tuple[Unit, int] | None:
    if occasion := words.after("units", "rates.occasions").match(text, place):
        return OCCASION, occasion.end()
    unit = words.unit.match(text, place)
    return (units[0], unit.end()) if unit and (units := words.readings(unit[1])) else None


def _add_rates(found: Quantity, text: str, patterns: _Qualifiers) -> None:
    words, place = patterns.words, found.span.end
    noun = None if patterns.per.match(text, place) else patterns.noun_per.match(text, place)
    if noun and (found.unit is BARE or not noun["noun"].isascii()):
        place = noun.end()
    while (link := patterns.per.match(text, place)) and (rate := _rate_after(link, text, words)):
        if words.after("units", "rates.not_after").match(text, rate[1]):  # "$4 million a year earlier".
            break
        if found.unit is BARE and not noun and not link[0].isascii():  # 3.1 每周五 starts a clause.
            break
        if (
            found.dimension == "time"
            and link["per"]
            and rate[0].dimension == "time"
            and rate[0].factor <= found.unit.factor
        ):
            break
        found.per, place = (*found.per, rate[0]), rate[1]
    if found.per:
        if found.unit is BARE and noun:
            found.unit = counted(stem(noun["noun"]))
        place += text.startswith(")", place) and "(" in text[found.span.end : place]
        found.span = Span(found.span.start, place)
        found.text = found.span.of(text)


def _rate_after(link: re.Match[str], text: str, words: Vocabulary) -> tuple[Unit, int] | None:
    if link["adverb"]:
        return UNITS[words.table("units", "rates.adverbs")[link["adverb"].lower()]], link.end()
    if rate := _rate_unit(text, link.end(), words):
        return rate
    open_ended = not link["per"] or link["per"].lower() in words.words("units", "rates.per_anything")
    noun = _NOUN.match(text, link.end()) if open_ended and " / " not in link[0] else None
    return (counted(stem(noun[1])), noun.end()) if noun else None


def leading_rates(text: str, start: int, end: int, words: Vocabulary) -> list[Unit]:
    """Chinese puts the rate first: 每日最多400 mg, 每次每公斤5 mg."""
    leading = _qualifiers(words).leading
    if not leading.search(text, start, end) or not (clause := _CLAUSE_TAIL.search(text, start, end)):
        return []
    rates = (_rate_unit(text, mark.end(), words) for mark in leading.finditer(text, clause.start(), end))
    return [rate[0] for rate in rates if rate and rate[1] <= end]


def _add_bound(found: Quantity, text: str, patterns: _Qualifiers) -> None:
    words, start = patterns.words, found.span.start
    if about := words.before("numbers", "approximately")(text, start):
        found.approximate |= not words.before("numbers", "not_approximately")(text, start)
        start -= len(about)
    elif text[start - 1 : start] == "~":
        found.approximate = True
    word = patterns.bound(text, start)
    if not word and (link := words.before("numbers", "bounds.linking")(text, start)):
        word = patterns.bound(text, start := start - len(link))
    if word:
        bound, span = (
            patterns.bounds[word.strip().lower()],
            Span(start - len(word), start - len(word) + len(word.strip())),
        )
        if bound in _OPPOSITE and (negation := words.before("numbers", "bounds.negated")(text, span.start)):
            bound, span = _OPPOSITE[bound], Span(span.start - len(negation), span.end)
        found.bound, found.bound_span = bound, span
    if after := patterns.after.match(text, found.span.end):
        if not after.lastgroup:
            found.approximate = True
        elif found.bound.direction != Bound[after.lastgroup].direction:  # 限二级以上 is a floor.
            found.bound, found.bound_span = Bound[after.lastgroup], Span(*after.span(after.lastgroup))
    elif text.startswith("多", found.span.end) and found.unit is not BARE and found.step >= Fraction(1):
        found.approximate = True
