"""One number at a place in a text, in digits, Chinese numerals or words."""

import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from verification.text.languages import alternation
from verification.text.languages.pack import LETTER
from verification.values.numerals import DIGITS, HAN_NUMERAL, decimal_mark_of, parse_number
from verification.values.vocabulary import Vocabulary

_POINT = r"[0-9]{1,3}(?:,[0-9]{3}){1,14}(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?"
_COMMA = r"[0-9]{1,3}(?:[. ][0-9]{3}){1,14}(?![0-9])(?:,[0-9]+)?|[0-9]+,[0-9]+"
_PLAINLY_COMMA = r"[0-9]{1,3}(?:\.[0-9]{3}){1,14},[0-9]{1,2}(?![0-9])|[0-9]+,[0-9]{1,2}(?= ?(?:€|EUR))"
_DIGITS = {".": re.compile(f"{_PLAINLY_COMMA}|{_POINT}"), ",": re.compile(f"{_COMMA}|{_POINT}")}
_HAN_SCALE = re.compile(
    r" ?(多|余)?(万亿|千万|百万|千亿|百亿|亿|万|千(?![克米瓦卡焦])|百(?!分))([0-9]{1,4}千?(?![0-9.年月个天期]))?"
)
_SHORT_SCALE = re.compile(f"(k|K|M|m|mn|bn|B)(?![{LETTER}0-9])")
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_HAN = re.compile(f"[{HAN_NUMERAL}]+(?:点[零一二三四五六七八九]+(?![十刻])[万亿]?)?")
_NEIGHBOURS = re.compile("(.*?)([一二两三四五六七八])([二两三四五六七八九])([十百千万]*)")


class Figure(NamedTuple):
    amount: Fraction
    start: int
    end: int
    step: Fraction = Fraction(1)  # The value of its last written digit.
    high: Fraction | None = None  # 两三 and 十几 are ranges.
    vague: bool = False


def read_figure(text: str, start: int, words: Vocabulary, *, money: bool = False) -> Figure | None:
    first = text[start : start + 1]
    if "0" <= first <= "9":
        return _in_digits(text, start, words, money)
    return _in_chinese(text, start) if first and first in HAN_NUMERAL else _in_words(text, start, words)


def _in_digits(text: str, start: int, words: Vocabulary, money: bool) -> Figure | None:
    found = _DIGITS[words.decimal_mark].match(text, start)
    if not found or (amount := parse_number(digits := found[0], words.decimal_mark)) is None:
        return None
    end, step = found.end(), Figure._field_defaults["step"]
    if not digits.isdigit():
        step = Fraction(1, 10 ** len(digits.partition(decimal_mark_of(digits, words.decimal_mark))[2]))
    if han := _HAN_SCALE.match(text, end):
        scale = parse_number(han[2]) or 1
        whole = parse_number(f"{digits}{han[2]}{han[3]}") if han[3] else None
        last = han.end() if whole else han.end(2)
        return Figure(whole or amount * scale, start, last, step if whole else step * scale, vague=bool(han[1]))
    if named := words.after("numbers", "scales").match(text, end):
        scale, end = words.table("numbers", "scales")[named[1].lower()], named.end()
    elif (short := _SHORT_SCALE.match(text, end)) and (money or short[0] == "k"):
        scale, end = _SHORT_SCALES[short[0].lower()], short.end()
    else:
        return Figure(amount, start, end, step)
    return Figure(amount * scale, start, end, step * scale)


def _in_chinese(text: str, start: int) -> Figure | None:
    found = _HAN.match(text, start)
    assert found  # The caller saw a numeral here.
    written, end = found[0], found.end()
    if (
        (pair := _NEIGHBOURS.fullmatch(written))
        and DIGITS[pair[3]] - DIGITS[pair[2]] == 1
        and text[end : end + 1] != "折"
    ):
        low, high = (parse_number(pair[1] + digit + pair[4]) for digit in (pair[2], pair[3]))
        return Figure(low, start, end, high=high, vague=True) if low and high else None
    if (amount := parse_number(written)) is None:
        return None
    if written[-1] == "十" and text.startswith("几", end):
        return Figure(amount + 1, start, end + 1, high=amount + 9, vague=True)
    return Figure(amount, start, end, Fraction(1, 10 ** len(written.partition("点")[2])))


@cache
def _next_word(words: Vocabulary) -> re.Pattern[str]:
    """German writes a number as one word, so a piece of one may be followed at once by the next."""
    pieces = [*words.table("numbers", "words"), *words.table("numbers", "scales"), *words.words("numbers", "articles")]
    joiners = "|".join(words.words("numbers", "joiners"))
    loose = alternation(pieces).replace(f"(?<![{LETTER}])", "").replace(f"(?![{LETTER}])", "")
    return re.compile(f"([ -]?(?:(?:{joiners}) ?)?)({loose})", re.IGNORECASE)


def _in_words(text: str, start: int, words: Vocabulary) -> Figure | None:
    values, scales = words.table("numbers", "words"), words.table("numbers", "scales")
    total = current = 0
    place, best = start, None
    while (found := _next_word(words).match(text, place)) and not (place == start and found[1]):
        word, gap = found[2].lower(), found[1]
        if scale := scales.get(word):
            total, current = (total + (current or 1) * scale, 0) if scale > 100 else (total, (current or 1) * scale)
        elif place == start or not gap.strip("und") or (word in values and _adds(current, values[word], gap)):
            current += values.get(word, 1)
        else:
            break
        place = found.end()
        if not (text[place : place + 1].isalpha() and text[place] < "Ā"):
            best = Figure(Fraction(total + current), start, place)
    return best


def _adds(current: int, addend: int, gap: str) -> bool:
    """ "Twenty-five" and "a hundred and five" are one number; "two five" and "twenty and five" are two."""
    if current % 100 == 0:
        return addend < 100 or not current
    return current % 100 >= 20 and current % 10 == 0 and addend < 10 and "and" not in gap
