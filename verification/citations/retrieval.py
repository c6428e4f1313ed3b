"""Finding the sections that a statement may come from: by its words first, and by its meaning across languages."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from verification.citations.books import Article, Book, open_book
from verification.citations.provisos import share_in
from verification.inquiry import Inquiry
from verification.knowledge.catalogue import version_at
from verification.knowledge.library import Section, Work
from verification.models.bundle import Models
from verification.references.skeleton import grams_of, symbols_of
from verification.text.keys import is_chinese, length_in_tokens

_SECTIONS, _WIDER = 3, 8
_HITS = 5
_PASSAGE_TOKENS, _EXCERPT_TOKENS = 100, 300
_MOST_EMBEDDED = 60
_CLOSE_IN_WORDS, _CLOSE_IN_MEANING = 0.5, 0.45


def in_work(statement: str, book: Book, most: int = _SECTIONS) -> list[Article]:
    shares = book.shares(symbols_of(statement))
    best = next(iter(shares.values()), 0)
    return [article for article, share in islice(shares.items(), most) if share >= best * 1.5 / most]


def relevant(statement: str, work: Work, inquiry: Inquiry) -> list[Article]:
    """A subject's name tells nothing within its own leaflet. Embeddings are used only where words fail."""
    text = statement
    for match in reversed(inquiry.knowledge.catalogue.subjects.find(statement)):
        text = f"{text[: match.span.start]} {text[match.span.end :]}"
    book = open_book(work, inquiry.knowledge.library)
    by_words = in_work(text, book, _WIDER)
    if by_words and share_in(text, grams_of(by_words[0].skeleton.symbols)) >= _CLOSE_IN_WORDS:
        return by_words
    return list(dict.fromkeys((*by_words[:2], *_by_meaning(text, work, inquiry), *by_words)))


def _by_meaning(statement: str, work: Work, inquiry: Inquiry) -> list[Article]:
    """Nothing until the work's embeddings have been made."""
    library, hits = inquiry.knowledge.library, []
    for document in work.documents:
        if stored := library.vectors(document):
            positions, vectors = stored
            closeness = vectors.astype(np.float32) @ inquiry.tools.models.embedder.embed([statement])[0]
            hits += [(float(closeness[i]), document, positions[i]) for i in np.argsort(-closeness)[:_HITS]]
    book = open_book(work, library)
    near = (
        book.at(document, place) for score, document, place in sorted(hits, reverse=True) if score >= _CLOSE_IN_MEANING
    )
    return list(dict.fromkeys(near))[:_SECTIONS]


def in_library(statement: str, inquiry: Inquiry) -> Iterator[tuple[Work, Article]]:
    """Of the works in force, the likeliest first."""
    knowledge, day = inquiry.knowledge, inquiry.tools.as_of
    for section in knowledge.library.search(grams_of(symbols_of(statement)), _HITS):
        work = knowledge.catalogue.by_document[section.document]
        term = knowledge.dictionary.lookup(work.title, day)
        is_current = work == version_at(knowledge.catalogue.versions(work.title), day)
        if is_current and work.in_force(day) and (term is None or term.in_force(day)):
            yield work, Article(section)


def passages_of(section: Section) -> Iterator[str]:
    """Runs of sentences short enough to embed, each under the section's heading."""
    article, passage = Article(section), ""
    for sentence in article.sentences:
        words = sentence.of(article.text.normal)
        if passage and length_in_tokens(passage + words) > _PASSAGE_TOKENS:
            yield f"{section.heading} {passage}".strip()
            passage = ""
        passage += f" {words}"
    if passage:
        yield f"{section.heading} {passage}".strip()


def excerpt(statement: str, articles: Sequence[Article], models: Models) -> str:
    """As much of the articles as the reader takes in at once, the sentences nearest to the statement first."""
    lines = [
        line
        for article in articles
        for line in (article.section.heading, *(s.of(article.text.normal) for s in article.sentences))
        if line
    ]
    sizes = [length_in_tokens(line) for line in lines]
    if sum(sizes) <= _EXCERPT_TOKENS:
        return "\n".join(lines)
    if is_chinese(statement) == is_chinese(lines[-1]):
        scores = [share_in(statement, grams_of(symbols_of(line))) for line in lines]
    else:
        vectors = models.embedder.embed([statement, *lines[:_MOST_EMBEDDED]])
        scores = (vectors[1:] @ vectors[0]).tolist()
    ranked = np.argsort(-np.array(scores), kind="stable")
    kept = ranked[: max(1, int(np.searchsorted(np.cumsum(np.array(sizes)[ranked]), _EXCERPT_TOKENS)))]
    return "\n".join(lines[index][:1000] for index in sorted(kept))
