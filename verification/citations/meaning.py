"""Where words differ too much to compare, the neural reader says whether articles bear a statement out."""

from collections.abc import Sequence

from verification.citations.books import Article
from verification.citations.retrieval import excerpt
from verification.inquiry import Inquiry

# Log odds that the statement is not borne out.
_BORNE_OUT, _DENIED = -1.5, 0.0
_FAR_IN_MEANING = 0.45
_LONGEST_STATEMENT = 400


def _doubt(inquiry: Inquiry, statement: str, articles: Sequence[Article]) -> float:
    inquiry.tools.check_deadline()
    evidence = excerpt(statement, articles, inquiry.tools.models)
    return inquiry.tools.models.reader.read(evidence, statement[:_LONGEST_STATEMENT]).overall


def bears_out(inquiry: Inquiry, statement: str, articles: Sequence[Article]) -> bool:
    return len(statement) <= _LONGEST_STATEMENT and _doubt(inquiry, statement, articles) < _BORNE_OUT


def denies(inquiry: Inquiry, statement: str, articles: Sequence[Article], *, translated: bool) -> bool:
    """A translation shares no words with its source, so its meaning must be far from every sentence too."""
    if translated:
        sentences = excerpt(statement, articles, inquiry.tools.models).split("\n")
        vectors = inquiry.tools.models.embedder.embed([statement, *sentences])
        if (vectors[1:] @ vectors[0]).max() > _FAR_IN_MEANING:
            return False
    return _doubt(inquiry, statement, articles) > _DENIED
