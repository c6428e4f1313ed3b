import re
import string
from functools import cache

from verification.text.spans import Span
from verification.values.code import Code
from verification.values.numerals import HAN_NUMERAL, parse_number
from verification.values.vocabulary import Before, Vocabulary

_NUMBER = f"[0-9]+(?:\\.[0-9]+)*|[{HAN_NUMERAL}]+"
_HAN_LOCATOR = re.compile(f"第 ?\\(?({_NUMBER})\\)? ?([条章节编款项])(?![件目约])(?:之([一二三四五六七八九十]+))?")
_LOCATOR = re.compile(
    r"[0-9]{1,4}[A-Za-z]?(?:\.[0-9]{1,4})*(?:\([0-9a-z]{1,4}\))*(?![0-9A-Za-z%]|,[0-9])|[一二三四五六七八九十]+"
)
_DOTTED_LOCATOR = re.compile(r"([0-9]{1,2}(?:\.[0-9]{1,2}){1,8}) ?([条节款])(?![/每])")
_DOTTED = re.compile(r"[0-9]+(?:\.[0-9]+)*(?:\.x)?(?![0-9]| ?%)")
_TOKEN = re.compile(r"[A-Za-z0-9]+(?:(?:[-_@+]|\.(?=[a-z0-9]))[A-Za-z0-9]+)*")
_SHAPES = re.compile(
    r"(?P<identifier>[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?![0-9])(?<!000)|[0-9]{3,4}-[0-9]{3,4}-[0-9]{3,4}|0[0-9]{2,3}-[0-9]{7,8}"
    r"|0[0-9]{3,}(?![0-9.])|[0-9]{11,}(?![0-9.]))"
    r"|(?P<version>[0-9]+\.[0-9]{1,2}\.[0-9]+(?![0-9])|[0-9]+(?:\.[0-9]+){0,8}(?= ?版))"
)
_MARKED = re.compile(r"`([^`\s]{1,80})`|(https?://[!#-'*-;=?-Z_a-z~]*[0-9A-Za-z/])|(--[a-z][a-z0-9-]*[a-z0-9])")
_LONGEST = 80
_TOKEN_CHARACTERS = string.ascii_letters + "._-+"


def _code(label: str, parts: list[str], span: Span, body: Span, text: str, words: Vocabulary) -> Code:
    return Code(span=span, text=span.of(text), language=words.language, label=label, parts=tuple(parts), body=body)


def _split(number: str) -> list[str]:
    return re.findall("[0-9a-z]+", number.lower()) if number.isascii() else [str(parse_number(number) or number)]


def read_chinese_locator(text: str, start: int, words: Vocabulary) -> Code | None:
    if not (first := _HAN_LOCATOR.match(text, start)):
        return None
    parts: list[str] = []
    found: re.Match[str] | None = first
    while found and (found is first or found[2] in "款项"):
        parts += _split(found[1]) + ([f"之{parse_number(found[3])}"] if found[3] else [])
        end, found = found.end(), _HAN_LOCATOR.match(text, found.end())
    label = words.table("locators", "counters")[first[2]]
    return _code(label, parts, Span(start, end), Span(*first.span(1)), text, words)


@cache
def _labels(words: Vocabulary) -> tuple[Before, dict[str, str]]:
    tables = [pack.get("locators", "labels") or {} for pack in words.packs]
    labels = {name.lower(): label for table in tables for label, names in table.items() for name in names}
    labels |= dict.fromkeys(map(str.lower, words.words("locators", "version")), "version")
    return Before(list(labels)), labels


def read_numbered_code(text: str, start: int, words: Vocabulary) -> Code | None:
    """A number that its label or its shape shows to be a name."""
    before, labels = _labels(words)
    if word := before(text, start):
        label = labels[word.strip().lower()]
        found = (_DOTTED if label == "version" else _LOCATOR).match(text, start)
        abbreviation = word.startswith(("s.", "S.")) and text[start - len(word) - 1 : start - len(word)] in (".", "'")
        if found and not abbreviation and not (words.unit.match(text, found.end()) and not found[0].count(".")):
            return _code(
                label, _split(found[0]), Span(start - len(word), found.end()), Span(*found.span()), text, words
            )
    if found := _DOTTED_LOCATOR.match(text, start):
        label = words.table("locators", "counters")[found[2]]
        return _code(label, _split(found[1]), Span(*found.span()), Span(*found.span(1)), text, words)
    if found := _SHAPES.match(text, start):
        parts = _split(found[0]) if found["version"] else [found[0]]
        return _code(found.lastgroup or "", parts, Span(*found.span()), Span(*found.span()), text, words)
    return None


def read_marked(text: str, start: int, words: Vocabulary) -> Code | None:
    """Inline code, an address or a command-line option."""
    found = _MARKED.match(text, start)
    if not found or found[found.lastindex or 0][0].isdigit():
        return None
    span = Span(*found.span(found.lastindex or 0))
    return _code("identifier", [span.of(text)], span, span, text, words)


def read_token(text: str, place: int, floor: int, words: Vocabulary) -> Code | None:
    """The word around `place` if it is no ordinary word: QM20417, COVID-19, page_size, v2.1, a@b.org."""
    head = text[max(floor, place - _LONGEST) : place]
    prefix = head[len(head.rstrip(_TOKEN_CHARACTERS)) :].lstrip("._-+")
    if text[place].isdigit():
        prefix = prefix.rpartition(".")[2]
        ordinary = prefix.endswith(("-", "+")) and not prefix[:-1].isupper()
        if not prefix or ordinary or prefix == "x" or words.currency(text, place) == prefix:
            return None
    return token_at(text, place - len(prefix), words) if prefix else None


def token_at(text: str, start: int, words: Vocabulary) -> Code | None:
    if not (found := _TOKEN.match(text, start)):
        return None
    span = Span(*found.span())
    if found[0][0] in "vV" and _DOTTED.fullmatch(found[0], 1):
        return _code("version", _split(found[0][1:]), span, Span(start + 1, span.end), text, words)
    return _code("identifier", [found[0]], span, span, text, words)
