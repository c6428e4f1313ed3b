"""Every typed value in a text, in one pass."""

import re
from functools import cache

from verification.text.languages import Language, alternation, detect
from verification.text.languages.pack import LETTER
from verification.values.base import Value
from verification.values.numerals import HAN_NUMERAL
from verification.values.qualifiers import qualify
from verification.values.quantity import Quantity
from verification.values.read_code import read_chinese_locator, read_marked, read_numbered_code, read_token, token_at
from verification.values.read_moment import calendar, read_named_moment, read_numeric_moment, read_spelled_time
from verification.values.read_quantity import read_quantity
from verification.values.units import BARE
from verification.values.vocabulary import Vocabulary, vocabulary

_GLUED = re.compile(r"(?!x[ 0-9]|s\b)[A-Za-z]")
_SKIPPED = re.compile(f"[0-9]+|[{HAN_NUMERAL}]+|.", re.DOTALL)
_IDIOM_REACH = 2


def read_values(text: str, language: Language | None = None) -> list[Value]:
    """The values of a normalised text, in order and never overlapping."""
    words = vocabulary(language or detect(text))
    found: list[Value] = []
    search, place = _starts(words).search, 0
    while start := search(text, place):
        floor = found[-1].span.end if found else 0
        value = _read(text, start, words, found[-1] if found else None)
        if isinstance(value, Quantity):
            if found and _is_rate_word(found[-1], value, text):
                floor = found.pop().span.start
            qualify(value, text, words, floor)
        if value and value.span.start >= floor and not _is_conjunction(value):
            found.append(value)
            place = value.span.end
        else:
            place = (_SKIPPED.match(text, start.start()) or start).end()
    return found


def _is_conjunction(value: Value) -> bool:
    return value.confidence < 1 and value.text.lower() == "once"


def _is_rate_word(previous: Value, quantity: Quantity, text: str) -> bool:
    """In 一天3次 and 一次最多两片 the first words give the rate of the second."""
    gap = text[previous.span.end : quantity.span.start]
    fits = len(gap) < 9 and not re.search("[，。；;,、\n后前内]", gap) and quantity.dimension != "time"
    return (
        previous.text in ("一天", "一日", "一次", "一年", "一小时", "一周", "一个月")
        and fits
        and not getattr(previous, "per", ())
    )


@cache
def _starts(words: Vocabulary) -> re.Pattern[str]:
    dates = calendar(words)
    names = [*dates.months, *dates.weekdays, *words.table("dates", "times")]
    spelled = [*words.table("numbers", "words"), *words.table("numbers", "times"), *words.table("numbers", "fractions")]
    spelled += words.table("dates", "past")
    pieces = [*spelled, *words.table("numbers", "scales"), *words.words("numbers", "articles")]
    compound = "|(?<![^ ])[a-zäöü]{3,6}(?:und|hundert|tausend)" if words.language.code == "de" else ""
    return re.compile(
        f"(?P<digit>[0-9])|(?P<han>[{HAN_NUMERAL}半])|(?P<locator>第)|(?P<mark>`|--|https?:)|(?P<joint>[_@])"
        f"|(?i:(?P<name>{alternation(names)})|(?P<word>{alternation(pieces)}{compound}))"
        f"|(?P<header>X-(?=[A-Z]))(?<![{LETTER}]X-)"
    )


def _read(text: str, start: re.Match[str], words: Vocabulary, previous: Value | None) -> Value | None:
    place, floor = start.start(), previous.span.end if previous else 0
    match start.lastgroup:
        case "digit":
            return _from_digit(text, place, words, previous)
        case "han":
            return None if _in_idiom(text, place, floor, words) else _from_numeral(text, place, words, previous)
        case "word":
            return read_spelled_time(text, place, words) or read_quantity(text, place, words)
        case "name":
            return read_named_moment(text, place, words)
        case "locator":
            return read_chinese_locator(text, place, words)
        case "mark":
            return read_marked(text, place, words)
        case "joint":
            return read_token(text, place, floor, words) if text[place + 1 : place + 2].isalnum() else None
    return token_at(text, place, words)


def _from_digit(text: str, place: int, words: Vocabulary, previous: Value | None) -> Value | None:
    floor = previous.span.end if previous else 0
    after_date = place - 1 == floor and text[floor] == "T" and previous  # 2026-03-09T14:20.
    glued = place and text[place - 1] < "{" and text[place - 1] != " " and not after_date
    if glued and (token := read_token(text, place, floor, words)):
        return token
    value = _from_numeral(text, place, words, previous)
    if isinstance(value, Quantity) and value.unit is BARE and _GLUED.match(text, value.span.end):
        return token_at(text, place, words)  # 5G, 2FA.
    return value


def _from_numeral(text: str, place: int, words: Vocabulary, previous: Value | None) -> Value | None:
    return (
        read_numeric_moment(text, place, words, previous)
        or read_numbered_code(text, place, words)
        or read_quantity(text, place, words)
    )


def _in_idiom(text: str, place: int, floor: int, words: Vocabulary) -> bool:
    idioms = words.after("numbers", "idioms")
    for start in range(max(floor, place - _IDIOM_REACH), place + 1):
        if (idiom := idioms.match(text, start)) and idiom.end() > place:
            return idiom.end() > place + 1 or text[place + 1 : place + 2] not in tuple("十百千万")
    return text[place - 1 : place] in ("几", "数")
