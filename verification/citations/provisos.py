"""What an article takes back, and what it asks for."""

from collections.abc import Iterator

import numpy as np

from verification.citations.books import Article
from verification.citations.wording import Wording
from verification.references.skeleton import grams_of, symbols_of
from verification.references.vocabulary import words
from verification.text.sentences import clauses
from verification.text.spans import Span

_MENTIONED = 0.45
_ESTABLISHED = 0.4
_SHORTEST_CONDITION = 6  # Symbols.


def share_in(part: str, whole: np.ndarray) -> float:
    """How much of a text's wording is among these grams."""
    grams = grams_of(symbols_of(part))
    return float(np.isin(grams, whole, assume_unique=True).mean()) if len(grams) else 0.0


def omitted_proviso(article: Article, used: Span, answer: np.ndarray) -> Span | None:
    """One in a sentence that the answer draws on, or in the next, of which the answer says nothing."""
    normal = article.text.normal
    drawn_on = [sentence for sentence in article.sentences if sentence.overlaps(used)]
    following = [s for s in article.sentences if drawn_on and s.start >= drawn_on[-1].end][:1]
    same_paragraph = [s for s in following if "\n" not in normal[drawn_on[-1].end : s.start]]
    for sentence in (*drawn_on, *same_paragraph):
        proviso = _proviso_in(normal, sentence, opening_only=sentence not in drawn_on)
        if proviso and share_in(proviso.of(normal), answer) < _MENTIONED:
            opens_list = proviso.of(normal).endswith(":")
            ends = (line.end for line in article.lines if line.start > proviso.end and normal[line.end - 1] in "。.")
            return Span(proviso.start, next(ends, len(normal))) if opens_list else proviso
    return None


def omitted_condition(wording: Wording) -> Span | None:
    """One that was cut from the middle of a sentence, so that the rule seems to hold always."""
    for difference in (
        d for piece in wording.pieces if piece.article is wording.main.article for d in piece.differences
    ):
        cut = difference.written.of(difference.article.text.normal)
        is_cut = difference.said.start == difference.said.end and len(symbols_of(cut)) >= _SHORTEST_CONDITION
        if is_cut and words("condition").search(cut):
            return difference.written
    return None


def _proviso_in(normal: str, sentence: Span, *, opening_only: bool) -> Span | None:
    for clause in clauses(normal, sentence):
        if found := words("provisos").search(clause.of(normal)):
            if clause.start == sentence.start and found[0].lower().startswith(("除", "unless", "except", "save")):
                return None if opening_only and not found.start() else clause
            return Span(clause.start, sentence.end)
        if opening_only:
            break
    return None


def conditions(article: Article, used: Span | None, query: str) -> Iterator[tuple[str, bool]]:
    """Each condition in the sentences drawn on, and whether the query's own words establish it."""
    normal, asked = article.text.normal, grams_of(symbols_of(query))
    sentences = [sentence for sentence in article.sentences if used and sentence.overlaps(used)]
    for sentence in sentences or article.sentences[:1]:
        for clause in clauses(normal, sentence):
            if words("condition").search(text := clause.of(normal).rstrip("。.")):
                yield article.text.quote(clause), share_in(text, asked) >= _ESTABLISHED
