"""Where words differ too much to compare, the neural reader says whether articles bear a statement out."""

from collections.abc import Sequence

from verification.citations.books import Article
from verification.citations.retrieval import excerpt
from verification.inquiry import Inquiry

# Log odds that the statement is not borne out.
_BORNE_OUT, _DENIED = -1.5, 0.0
_LONGEST_STATEMENT = 400


def _doubt(inquiry: Inquiry, statement: str, articles: Sequence[Article]) -> float:
    inquiry.tools.check_deadline()
    evidence = excerpt(statement, articles, inquiry.tools.models)
    return inquiry.tools.models.reader.read(evidence, statement[:_LONGEST_STATEMENT]).overall


def bears_out(inquiry: Inquiry, statement: str, articles: Sequence[Article]) -> bool:
    return len(statement) <= _LONGEST_STATEMENT and _doubt(inquiry, statement, articles) < _BORNE_OUT


def closeness(inquiry: Inquiry, statement: str, articles: Sequence[Article]) -> float:
    """The cosine between the statement and the nearest of the articles' sentences."""
    inquiry.tools.check_deadline()
    sentences = excerpt(statement, articles, inquiry.tools.models).split("\n")
    vectors = inquiry.tools.models.embedder.embed([statement, *sentences])
    return float((vectors[1:] @ vectors[0]).max())


def denies(inquiry: Inquiry, statement: str, articles: Sequence[Article]) -> bool:
    return _doubt(inquiry, statement, articles) > _DENIED
