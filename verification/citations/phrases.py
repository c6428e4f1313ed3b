"""An article cut into phrases, each with its topic words and with what it allows, bans or demands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

from verification.citations.books import Article
from verification.parsing.cues import Bag, Cue, read_cues, share_held
from verification.parsing.grammar import negations
from verification.references.vocabulary import words
from verification.text.languages import Language, detect
from verification.text.normalise import fold
from verification.text.sentences import clauses
from verification.text.spans import Span
from verification.values import Quantity

_PHRASE = re.compile(r"[^;；①-⑳]+")
_SHARING = 12  # Characters. Figures closer than this share the words that follow: "5 or 10 mg for children".
_LONGEST_LEAD = 40


class Stance(StrEnum):
    BANS = "bans"
    CAUTIONS = "cautions"
    DENIES = "denies"
    DEMANDS = "demands"
    ALLOWS = "allows"
    NONE = ""


WORDED = (Stance.BANS, Stance.CAUTIONS, Stance.DEMANDS, Stance.ALLOWS)  # The first whose word is there counts.


def stance_of(text: str, span: Span, language: Language) -> Stance:
    worded = (stance for stance in WORDED if words(f"stance.{stance}").search(text, *span))
    stance = next(worded, Stance.NONE)
    is_denied = any(words("stance.denies").match(text, found.start) for found in negations(text, span, language))
    return Stance.DENIES if is_denied and stance not in WORDED[:2] else stance


@dataclass(eq=False)
class Phrase:
    article: Article
    span: Span
    line: Span
    language: Language

    @property
    def text(self) -> str:
        return self.span.of(self.article.text.normal)

    @cached_property
    def cues(self) -> list[Cue]:
        """With the heading's words."""
        return self._cues_in(self.span)

    @cached_property
    def bag(self) -> Bag:
        return Bag(self.cues)

    @cached_property
    def figures(self) -> list[Quantity]:
        return [value for value in self.article.values if isinstance(value, Quantity) and self.span.covers(value.span)]

    def bag_of(self, figure: Quantity) -> Bag:
        """A figure has all the words before it, and those after it that are not nearer to the next of its kind."""
        later = (f.span.start for f in self.figures if f.dimension == figure.dimension)
        following = next((start for start in later if start > figure.span.end + _SHARING), None)
        if following is None:
            return self.bag
        return Bag(self._cues_in(Span(self.span.start, (figure.span.end + following) // 2)))

    def stance_on(self, topic: Sequence[Cue]) -> Stance:
        """Of the clause that has most of these words, else of the next that takes a side, else of its list's lead."""
        normal = self.article.text.normal
        parts = list(clauses(normal, self.span)) or [self.span]
        shares = [share_held(topic, (Bag(read_cues(normal, self.language, part)), 1.0)) for part in parts]
        colon = normal.rfind(":", self.line.start, self.span.start)
        lead = [Span(max(self.line.start, colon - _LONGEST_LEAD), colon)] if colon > 0 else []
        stances = (stance_of(normal, part, self.language) for part in (*parts[shares.index(max(shares)) :], *lead))
        return next(filter(None, stances), Stance.NONE)

    def _cues_in(self, span: Span) -> list[Cue]:
        return read_cues(f"{fold(self.article.section.heading)}\n{span.of(self.article.text.normal)}", self.language)


@lru_cache(maxsize=1024)
def phrases_of(article: Article) -> tuple[Phrase, ...]:
    return tuple(_phrases(article))


def _phrases(article: Article) -> Iterator[Phrase]:
    normal = article.text.normal
    language = detect(normal[:1000])
    for sentence in article.sentences:
        line = Span(normal.rfind("\n", 0, sentence.start) + 1, sentence.end)
        yield from (Phrase(article, Span(*part.span()), line, language) for part in _PHRASE.finditer(normal, *sentence))
