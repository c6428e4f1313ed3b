"""An answer's words laid against an article's, sentence by sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from itertools import pairwise

from rapidfuzz import fuzz

from verification.citations.books import Article
from verification.references.skeleton import Skeleton
from verification.text.spans import Span

_PIECE = re.compile(r"(?:[^。；;:\n….]|\.(?![\s.]|$)){1,600}")
_NEAR = 3  # Symbols. A single one that matches counts only this close to a longer match.
_MARGINS = (8, 200)
_CLOSE_ENOUGH = 0.9
_MOST_ARTICLES = 3
NEARLY = 0.85  # The share of its words from which a text is an article's own, if perhaps altered.


@dataclass(frozen=True, slots=True)
class Difference:
    article: Article
    said: Span
    written: Span
    held_before: int  # How many symbols match on each side; at the edge of a sentence, all of them.
    held_after: int


@dataclass(frozen=True, slots=True)
class Piece:
    """A sentence of the answer, against the stretch of an article that is most like it."""

    span: Span
    size: int
    held: int
    article: Article
    source: Span | None
    differences: tuple[Difference, ...] = ()

    @property
    def share(self) -> float:
        return self.held / self.size


@dataclass(frozen=True, slots=True)
class Wording:
    pieces: tuple[Piece, ...]

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.pieces)

    @property
    def share(self) -> float:
        return sum(piece.held for piece in self.pieces) / (self.size or 1)

    @property
    def exact(self) -> bool:
        return all(piece.held == piece.size and not piece.differences for piece in self.pieces)

    @property
    def main(self) -> Piece:
        return max(self.pieces, key=lambda piece: piece.held)

    @property
    def source(self) -> Span | None:
        """All that was matched in the main piece's article."""
        main = self.main
        spans = [p.source for p in self.pieces if p.source and p.article is main.article and (p is main or p.held > 5)]
        return Span(min(span.start for span in spans), max(span.end for span in spans)) if spans else None


def lay_against(text: str, span: Span, articles: Sequence[Article]) -> Wording:
    skeletons = (Skeleton(text, Span(*piece.span())) for piece in _PIECE.finditer(text, *span))
    return Wording(tuple(_piece(said, articles) for said in skeletons if said.symbols))


def _piece(said: Skeleton, articles: Sequence[Article]) -> Piece:
    size = len(said.symbols)
    for article in articles:
        if (start := article.skeleton.symbols.find(said.symbols)) >= 0:
            return Piece(said.place(0, size), size, size, article, article.skeleton.place(start, start + size))
    likeliest = sorted(articles, key=lambda article: -fuzz.partial_ratio(said.symbols, article.skeleton.symbols))
    return max((_aligned(said, article) for article in likeliest[:_MOST_ARTICLES]), key=lambda piece: piece.held)


def _aligned(said: Skeleton, article: Article) -> Piece:
    size, source = len(said.symbols), article.skeleton
    if not (blocks := _matching(said.symbols, source.symbols)):
        return Piece(said.place(0, size), size, 0, article, None)
    place = source.place(blocks[0].b, blocks[-1].b + blocks[-1].size)
    differences = tuple(_differences(said, article, blocks))
    spelled_alike = [d for d in differences if _letters(d.said.of(said.text)) == _letters(d.written.of(source.text))]
    held = sum(block.size for block in blocks) + sum(len(Skeleton(said.text, d.said).symbols) for d in spelled_alike)
    rest = tuple(difference for difference in differences if difference not in spelled_alike)
    return Piece(said.place(0, size), size, min(held, size), article, place, rest)


def _letters(text: str) -> str:
    """A PDF may break a word in two, or join two."""
    return re.sub(r"[\s-]", "", text.lower())


def _matching(said: str, written: str) -> list[Match]:
    found = fuzz.partial_ratio_alignment(said, written)
    best: list[Match] = []
    for margin in _MARGINS if found else ():
        assert found
        start = max(0, found.dest_start - margin)
        matcher = SequenceMatcher(None, said, written[start : found.dest_end + margin], autojunk=False)
        blocks = _telling([Match(a, b + start, size) for a, b, size in matcher.get_matching_blocks()[:-1]])
        best = max(best, _tightened(blocks, written), key=_total)
        if _total(best) >= _CLOSE_ENOUGH * len(said):
            break
    return best


def _tightened(blocks: list[Match], written: str) -> list[Match]:
    """Opening words that the article has twice belong with the rest, not at their first place."""
    if len(blocks) < 2:
        return blocks
    first, second, *rest = blocks
    return [first._replace(b=written.rfind(written[first.b : first.b + first.size], 0, second.b)), second, *rest]


def _total(blocks: Sequence[Match]) -> int:
    return sum(block.size for block in blocks)


def _telling(blocks: list[Match]) -> list[Match]:
    def is_near(one: Match, other: Match) -> bool:
        first, second = sorted((one, other))
        return other.size > 1 and max(second.a - first.a, second.b - first.b) - first.size <= _NEAR

    return [
        block
        for index, block in enumerate(blocks)
        if block.size > 1 or any(is_near(block, other) for other in blocks[max(0, index - 1) : index + 2])
    ]


def _differences(said: Skeleton, article: Article, blocks: list[Match]) -> Iterator[Difference]:
    """Words that differ at either end of the sentence face as many of the article's, within its clause."""
    source, size, first, last = article.skeleton, len(said.symbols), blocks[0], blocks[-1]
    left_over = size - last.a - last.size
    start, stop = source.clause_around(first.b, last.b + last.size)
    opening = Match(0, max(start, first.b - first.a), 0)
    closing = Match(size, min(stop, last.b + last.size + left_over), 0)
    for one, other in pairwise((opening, *blocks, closing)):
        mine, theirs = (one.a + one.size, other.a), (one.b + one.size, other.b)
        if mine[0] < mine[1] or theirs[0] < theirs[1]:
            yield Difference(article, said.place(*mine), source.place(*theirs), one.size or size, other.size or size)
