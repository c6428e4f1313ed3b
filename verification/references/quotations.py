"""Which words of an answer are put in a cited source's mouth, and how firmly."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from verification.references.skeleton import symbols_of
from verification.references.vocabulary import word_before, words
from verification.text.normalise import Text
from verification.text.sentences import sentences, trimmed
from verification.text.spans import Span


class Manner(Enum):
    QUOTED = auto()  # In quotation marks: these must be its very words.
    RECITED = auto()  # "Article 5 says that…": its meaning, in any words.
    APPLIED = auto()  # "Under Article 5, you…": drawn from it, perhaps with more.


@dataclass(frozen=True, slots=True)
class Attribution:
    span: Span
    manner: Manner
    rest: Span | None = None  # What follows in the same passage, and may go on reciting.


_CLOSING = {"“": "”", "「": "」", "『": "』", '"': '"', "＂": "＂", "”": "”", "‘": "’"}
_MARK = re.compile("[\"'」』「『]")
_SHORTEST_QUOTATION, _SHORTEST_STATEMENT = 7, 3  # In symbols. A shorter quotation is a term.
_LONGEST_QUOTATION = 6_000
_CAPTION = re.compile(r" ?(?:【[^】\n]{1,40}】|\([^()\n]{2,60}\)(?<![一二三四五六七八九十\d]\))|\[[^\]\n]{1,40}\])")
_OWN_NUMBER = re.compile(r"(?:第[\d零一二三四五六七八九十百千]+条(?:之.)?|Article \d+\.?)[ :]*")
_TOPIC = re.compile(
    r"(?:关于|对于?|有关)[^，。,:\n\"]{1,30}?(?=的?(?:[作做]出?了?)?(?:明确|如下)?的?规定)(?:[作做]出?了?)?"
)
_LIST = re.compile(r"(?:\s*\n\s*(?:[-*•>]|\(?[\d一二三四五六七八九十a-z]{1,2}[.)、])[^\n]*)+")
_BLOCK_QUOTE = re.compile(r"(?<=\n)>[^\n]*(?:\n>[^\n]*)*")
_SOURCE_FOLLOWS = re.compile(r'"[\s。.,]*(?:[(\[]|[—–-]+ ?)(?:见|出自|来源:|see )?$|"[\s。.,]*(?:见|出自|来源:|see )$')
_AS_PRINTED = re.compile(r"条 +(?![的之规中，,])[一-鿿]")
_ASIDE = re.compile(r"[(\[—][^。(\[]{0,8}$")


@cache
def _bridge() -> re.Pattern[str]:
    saying, linking = words("saying").pattern, words("linking").pattern
    return re.compile(
        rf"(?:(?P<saying>{saying})|{_TOPIC.pattern}|{linking}|[ *_]){{0,10}}(?P<pause>[\s:,，*_—–-]*)", re.I
    )


def attribution(text: Text, citation: Span, sentence: Span, room: Span) -> Attribution | None:
    """`room` reaches from the citation before to the one after."""
    normal = text.normal
    caption = _CAPTION.match(normal, citation.end)
    bridge = _bridge().match(normal, caption.end() if caption else citation.end)
    assert bridge  # Every part of the pattern is optional.
    # With no pause, words such as 为 and 有 are the article's own first words.
    start = (
        bridge.end() if bridge["pause"] or bridge["saying"] or normal.startswith('"', bridge.end()) else bridge.start()
    )
    if quotation := _quotation(text, start):
        return Attribution(quotation, Manner.QUOTED)
    if _ASIDE.search(normal, max(sentence.start - 2, citation.start - 10, 0), citation.start):
        return _preceding(normal, citation, sentence, room)
    if "\n" in bridge["pause"] and ":" not in bridge["pause"] and citation.start - sentence.start > 6:
        return _preceding(normal, citation, sentence, room)
    said = _statement(normal, _past_caption(normal, start), room.end)
    if len(symbols_of(said.of(normal))) < _SHORTEST_STATEMENT or normal[start] in "。.;；)":
        return _preceding(normal, citation, sentence, room)
    # A colon, or a number followed by a space as the statute prints it, sets the article's own words apart.
    copied = ":" in bridge["pause"] or bool(_AS_PRINTED.match(normal, citation.end - 1))
    drawn = word_before(normal, citation.start, "citing") and not copied
    qualifies = bridge[0].endswith("的")  # 第五条规定的情形 names a thing, and says nothing of it.
    opens = (citation.start - sentence.start < 8 or bridge["saying"] or copied) and not qualifies
    line_end = normal.find("\n\n", said.end, room.end)
    rest = Span(said.end, room.end if line_end < 0 else line_end)
    return Attribution(said, Manner.RECITED if opens and not drawn else Manner.APPLIED, rest)


def _past_caption(normal: str, start: int) -> int:
    for pattern in (_OWN_NUMBER, _CAPTION):
        start = found.end() if (found := pattern.match(normal, start)) else start
    return start


def _quotation(text: Text, start: int) -> Span | None:
    normal = text.normal
    if block := _BLOCK_QUOTE.match(normal, start):
        return Span(_past_caption(normal, start + len(block[0]) - len(block[0].lstrip('> "'))), block.end())
    if start >= len(normal) or not (closing := _CLOSING.get(opening := text.original[text.origins[start]])):
        return None
    end = _closed_at(text, start, opening, closing)
    span = trimmed(normal, Span(min(_past_caption(normal, start + 1), end), end))
    return span if len(symbols_of(span.of(normal))) >= _SHORTEST_QUOTATION else None


def _closed_at(text: Text, start: int, opening: str, closing: str) -> int:
    """Where the marks do not balance, at the first closing one, else at the end of the paragraph."""
    normal, depth, closings = text.normal, 1, []
    for mark in _MARK.finditer(normal, start + 1, start + _LONGEST_QUOTATION):
        written = text.original[text.origins[mark.start()]]
        # Each paragraph of a long quotation opens it again, and models mix straight and curly marks.
        if written == closing or (written in '"”' and opening in '"“'):
            depth -= 1
            closings.append(mark.start())
        elif written == opening and normal[mark.start() - 1] != "\n":
            depth += 1
        if not depth:
            return mark.start()
    return min(place for place in (*closings, normal.find("\n\n", start), len(normal)) if place > 0)


def _statement(normal: str, start: int, limit: int) -> Span:
    """One sentence, with the list that it introduces."""
    line_end = normal.find("\n", start, limit)
    line = Span(start, max(start, limit if line_end < 0 else line_end))
    first = next(sentences(normal, line), Span(start, start))
    if first.of(normal).endswith(":") and (items := _LIST.match(normal, first.end, limit)):
        return Span(first.start, items.end())
    return first


def quotation_before(normal: str, place: int) -> Span | None:
    """The words in quotation marks that a source in brackets, or after a dash, follows."""
    if not (closing := _SOURCE_FOLLOWS.search(normal, max(0, place - 16), place)):
        return None
    end, floor = closing.start(), max(0, closing.start() - _LONGEST_QUOTATION)
    marks = [mark.start() for mark in re.compile('"').finditer(normal, floor, end)]
    # Marks inside it come in pairs, and a quotation opens after a pause.
    start = next((mark for mark in marks[::-2] if not normal[max(0, mark - 1) : mark].isalnum()), None)
    quoted = Span((marks[-1] if start is None else start) + 1, end) if marks else None
    return quoted if quoted and len(symbols_of(quoted.of(normal))) >= _SHORTEST_QUOTATION else None


def _preceding(normal: str, citation: Span, sentence: Span, room: Span) -> Attribution | None:
    """A citation that ends its sentence, or stands in brackets, vouches for what came before it."""
    if (quoted := quotation_before(normal, citation.start)) and quoted.start >= room.start:
        return Attribution(quoted, Manner.QUOTED)
    said = Span(min(max(room.start, sentence.start), citation.start), citation.start)
    return Attribution(said, Manner.APPLIED) if len(symbols_of(said.of(normal))) >= _SHORTEST_QUOTATION else None
