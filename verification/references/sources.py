"""The works that a text names, with or without brackets, and what is known of each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from verification.anchoring.anchors import Anchor
from verification.knowledge.base import Knowledge
from verification.knowledge.catalogue import Versions, is_title, plain_title, usual_titles
from verification.knowledge.records import Term
from verification.references.vocabulary import word_before, words
from verification.text.languages import alternation, every_word
from verification.text.normalise import fold
from verification.text.spans import Span, without_overlaps

INVENTED = "invented source"  # The type of a term by which a curator says that there is no such work.
_BRACKETED = re.compile(r"《((?:[^《》\n]|《[^《》\n]{1,60}》){1,120})》|[<〈]([一-鿿][^<>〈〉\n，。]{1,60})[>〉]")
_VOLUME = re.compile(r"\([一二三四五六七八九十]{1,2}\)")
_YEAR = r"((?:19|20)\d\d)"
_EDITION_AFTER = re.compile(
    rf" ?\((?:[^()]{{0,12}}?{_YEAR}[^()]{{0,20}}|(?:以下|简称|下称)[^()]{{1,30}}|试行|[A-Z]{{2,8}})\)"
    rf"|,? (?:of )?{_YEAR}\b|{_YEAR}年?(?:修订|修正|版)+本?"
)
_EDITION_BEFORE = re.compile(rf"{_YEAR}(?:年(?:新?(?:修订|修正|修改|颁布|通过|施行|实施)后?)?版?的?|版的?| )$")
_SHORT_NAME = re.compile(r"称[:\"《]*([^\"《》()]+)")
_PREFIX = re.compile("中华人民共和国$")
_WORD_BEFORE = re.compile(r"(?:[一-鿿]|\b[A-Z][\w']* )$")
_GOES_ON = re.compile("实施|施行|司法解释|解释|修正案|草案")


@dataclass(frozen=True, slots=True)
class Source:
    span: Span
    name: str
    versions: Versions = ()  # Empty if the library lacks it.
    term: Term | None = None
    year: str = ""  # Of the version that the text names.
    former: bool = False  # It is called the old one.
    bracketed: bool = False


def find_sources(text: str, anchors: Sequence[Anchor], knowledge: Knowledge, day: date) -> list[Source]:
    found = [*_bracketed(text), *sorted(_bare(text, anchors, knowledge), key=lambda s: s.span.start - s.span.end)]
    # An edition in brackets may name the work again: 《X法》(以下简称《Y法》).
    whole = without_overlaps(_with_edition(source, text) for source in without_overlaps(found))
    return list(_with_short_names([_resolved(source, text, knowledge, day) for source in whole], text))


def lacking_title(cited: str, knowledge: Knowledge, day: date) -> str | None:
    """The title in words that a finding marked, if the knowledge still has nothing to say of it."""
    text = fold(cited)
    source = next(iter(find_sources(text, (), knowledge, day)), None)
    if not source and is_title(text):
        source = _resolved(Source(Span(0, len(text)), text), text, knowledge, day)
    if not source or source.versions or (source.term and (source.term.valid_until or source.term.type == INVENTED)):
        return None
    return source.name


def _with_short_names(sources: Sequence[Source], text: str) -> Iterator[Source]:
    """A bare 《解释》, or a name given in brackets after a title, stands for that title."""
    meanings: dict[str, Source] = {}
    for source in sources:
        if meant := meanings.get(source.name):
            yield replace(meant, span=source.span)
        elif not words("kinds", "titles").fullmatch(source.name):
            given = _SHORT_NAME.findall(text, *source.span)
            kinds = [kind[0] for kind in words("kinds", "titles").finditer(source.name)][-1:]
            meanings |= dict.fromkeys((*given, *kinds), source)
            yield source


def _bracketed(text: str) -> Iterator[Source]:
    for found in _BRACKETED.finditer(text):
        volume = _VOLUME.match(text, found.end()) if "解释" in found[0] or "修正案" in found[0] else None
        name = (found[1] or found[2]) + (volume[0] if volume else "")
        if found[1] or is_title(name):
            yield Source(Span(found.start(), (volume or found).end()), name, bracketed=True)


@cache
def _formal_title() -> re.Pattern[str]:
    kinds = [word for word in every_word("citations", "formal") if word.isascii()]
    return re.compile(rf"\b(?:[A-Z][\w'&-]+ (?:(?:and|of|on|for) )?){{1,8}}{alternation(kinds)}")


@cache
def _title_before_article() -> re.Pattern[str]:
    lead, kind = words("citing").pattern, words("formal").pattern
    return re.compile(rf"(?:{lead}|^|(?<=[，。；:\n]))(?:{lead}|我国)?([一-鿿]{{2,24}}?{kind})(?=第.{{1,12}}条)")


def _bare(text: str, anchors: Sequence[Anchor], knowledge: Knowledge) -> Iterator[Source]:
    known = [match.span for match in usual_titles().find(text)]
    known += [match.span for match in knowledge.catalogue.names.find(text)] if knowledge.catalogue else []
    known += [a.span for a in anchors if a.term and (a.term.type == INVENTED or is_title(a.term.term))]
    named = [span for span in known if _starts_title(text, span.start) and not _GOES_ON.match(text, span.end)]
    for span in named:
        prefix = _PREFIX.search(text, max(0, span.start - 7), span.start)
        yield Source(Span(prefix.start() if prefix else span.start, span.end), span.of(text))
    ends, endings = {span.end for span in named}, {span.end for span in known}
    for span in _guessed(text):
        is_set_off = text[span.start].isascii() or word_before(text, span.start, "citing")
        if span.end not in ends and (is_set_off or span.end not in endings):
            yield Source(span, span.of(text))


def _guessed(text: str) -> Iterator[Span]:
    for found in _formal_title().finditer(text):
        start = found.start()
        while (lead := words("before", "titles").match(text, start)) and text[lead.end()] == " ":
            start = lead.end() + 1
        if (
            " " in text[start : found.end()]
            and text[start].isupper()
            and not re.match("This|That|Our|Your", text[start:])
        ):
            yield Span(start, found.end())
    for found in _title_before_article().finditer(text) if "条" in text else ():
        is_pronoun = word_before(text, found.end(), "same_work") or word_before(text, found.end(), "own_work")
        if not is_pronoun and not (word_before(text, found.end(), "not_formal") and len(found[1]) < 6):
            yield Span(*found.span(1))


def _starts_title(text: str, start: int) -> bool:
    """合同法 is not named by 技术合同法, nor the Civil Code by the California Civil Code."""
    before = _WORD_BEFORE.search(text, max(0, start - 25), start)
    if not before or before[0].isascii() != text[start].isascii():
        return True
    return bool(word_before(text, start, "before", "titles")) and not word_before(text, start, "foreign", "titles")


def _with_edition(source: Source, text: str) -> Source:
    start, end = source.span
    years = re.findall(rf"(?:\(|^){_YEAR}|{_YEAR}年?(?:版|修订|修正)?$", source.name)
    if after := _EDITION_AFTER.match(text, end):
        end, years = after.end(), [*years, after.groups("")]
    if before := _EDITION_BEFORE.search(text, max(0, start - 16), start):
        start, years = before.start(), [*years, before.groups("")]
    year = next((year for group in years for year in group if year), "")
    return replace(source, span=Span(start, end), year=year, former=bool(word_before(text, start, "former")))


def _resolved(source: Source, text: str, knowledge: Knowledge, day: date) -> Source:
    if foreign := word_before(text, source.span.start, "foreign", "titles"):
        source = replace(source, name=foreign[0] + source.name)
    usual = usual_titles().lookup(plain_title(source.name))
    names = [source.name, plain_title(source.name), *([usual.term] if usual else [])]
    term = next(filter(None, (knowledge.dictionary.lookup(name, day) for name in names)), None)
    names += [term.term, *term.aliases] if term else []
    return replace(source, versions=next(filter(None, map(knowledge.catalogue.versions, names)), ()), term=term)
