"""The numbers and titles with which documents open their sections."""

import re
from dataclasses import dataclass
from enum import StrEnum

from verification.text.normalise import fold
from verification.values.numerals import parse_number


class Scheme(StrEnum):
    """Where a document has several, the earliest numbers its sections."""

    ARTICLE = "article"  # 第十七条, 第133条之一, Article 17
    SIGN = "sign"  # § 164.502
    SECTION = "section"  # Section 21, Rule 4
    TITLED = "titled"  # 【禁忌】
    DECIMAL = "decimal"  # 4.2.1
    POINT = "point"  # 三、


@dataclass(frozen=True, slots=True)
class Marker:
    scheme: Scheme
    number: tuple[int, ...]
    key: str  # As citations are looked up: 17, 133-1, 17a, 164.502.
    label: str
    rest: int  # Where the block's text goes on.


_N = r"[〇零一二三四五六七八九十百千两\d]+"
_AFTER = r"(?:\s*[.:–—-]\s*|\s+|$)(?=$|[A-Z(\[\"'“‘\d])"
_PATTERNS = {
    # A wrapped line may start with a cross-reference, as in 第十条规定的; a heading never goes on so.
    Scheme.ARTICLE: (
        rf"(?P<label>第\s*(?P<n>{_N})\s*[条條](?:之(?P<sub>[一二三四五六七八九十]+|\d))?)"
        rf"(?:[\s:：.]+|(?!规定|的|所|之|至|和|或|及|、|，|。|第{_N}[款项]))",
        rf"(?P<label>(?:Article|ARTICLE|Art\.|Artikel|Artículo) ?(?P<n>\d+(?:\.\d+)*)(?P<letter>[a-z])?){_AFTER}",
    ),
    Scheme.SIGN: (rf"(?P<label>§ ?(?P<n>\d+(?:\.\d+)*)(?P<letter>[a-zA-Z])?){_AFTER}(?!\()",),
    Scheme.SECTION: (rf"(?P<label>(?i:Section|Sec\.|Rule|Clause) ?(?P<n>\d+(?:\.\d+)*)(?P<letter>[a-zA-Z])?){_AFTER}",),
    Scheme.TITLED: (r"(?P<label>[【\[〖](?P<title>[一-鿿 、/]{2,20})[】\]〗])[:： ]*",),
    Scheme.DECIMAL: (r"(?P<label>(?P<n>[1-9]\d?(?:\.\d\d?){0,4}))(?:[.、]? +|[.、]|(?<=\.\d))(?=[A-Z一-鿿\"“(])",),
    Scheme.POINT: (r"(?P<label>(?P<n>[一二三四五六七八九十]+)、)\s*",),
}
_MARKERS = [(scheme, re.compile(pattern)) for scheme, patterns in _PATTERNS.items() for pattern in patterns]
_MAY_OPEN = re.compile(r"[第§【\[〖\dASRCsrc一二三四五六七八九十]")
_DIVISIONS = [
    re.compile(pattern)
    for pattern in (
        rf"第\s*{_N}\s*[编編](?![的规、，])|(?:PART|Part|TITLE|BOOK) [\dIVXL]+{_AFTER}|附\s*则$",
        rf"(?:附\s*[件录表]\s*(?:{_N}|[A-Z])?|(?:ANNEX|APPENDIX|Annex|Appendix|SCHEDULE)(?: [\dA-Z]+)?)(?:[\s:：—]|$)",
        rf"第\s*{_N}\s*分编|(?:SUBPART|Subpart) [A-Z]{{1,2}}{_AFTER}",
        rf"第\s*{_N}\s*章(?![的规、，第])|(?:CHAPTER|Chapter) [\dIVXL]+{_AFTER}",
        rf"第\s*{_N}\s*[节節](?![的规、，第])|(?i:s ?e ?c ?t ?i ?o ?n) \d+$",
    )
]
_RANKS = (1, 4, 2, 3, 4)
_LONGEST_DIVISION = 160
ITEM = re.compile(rf"[(（](?:{_N}|[a-zA-Z]{{1,4}})[)）]|\d{{1,3}}[.)）、](?!\d)|[•●▪■◆·⑴-⒇①-⑳\uf0b7]|[-–—*] ")


def marker(text: str) -> Marker | None:
    if text[:1].isdigit():
        text = "".join(
            fold(character) if character in "０１２３４５６７８９．" else character for character in text[:40]
        )
    for scheme, pattern in _MARKERS if _MAY_OPEN.match(text) else ():
        if found := pattern.match(text):
            return _marker(scheme, found)
    return None


def _marker(scheme: Scheme, found: re.Match[str]) -> Marker | None:
    parts = found.groupdict()
    if title := parts.get("title"):
        return Marker(scheme, (), "", f"【{title.replace(' ', '')}】", found.end())
    number = tuple(_whole(part) for part in found["n"].split("."))
    if not number[0]:
        return None
    key = ".".join(map(str, number))
    if sub := parts.get("sub"):
        key, number = f"{key}-{_whole(sub)}", (*number, _whole(sub))
    elif letter := parts.get("letter"):
        key, number = key + letter.lower(), (*number, 0, ord(letter.lower()))
    return Marker(scheme, number, key, found["label"].rstrip("、"), found.end())


def _whole(numeral: str) -> int:
    return int(numeral) if numeral.isdecimal() and len(numeral) < 9 else int(parse_number(numeral) or 0)


def division_rank(text: str) -> int:
    """1 for a book, down to 4 for a part of a chapter or an annex; 0 for any other text."""
    if len(text) > _LONGEST_DIVISION or text.endswith(("。", "；", ";")):
        return 0
    return next((rank for rank, pattern in zip(_RANKS, _DIVISIONS, strict=True) if pattern.match(text)), 0)
