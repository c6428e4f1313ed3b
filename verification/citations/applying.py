"""Where an answer applies an article to the user's case, what the article asks for."""

from collections.abc import Iterator
from typing import Any

from verification.citations.cited import Cited, version_named
from verification.citations.provisos import conditions
from verification.citations.reports import label_of
from verification.citations.wording import lay_against
from verification.findings import Finding
from verification.inquiry import Inquiry
from verification.references.reading import Citation
from verification.references.vocabulary import words

_MOST_CITATIONS = 10


def applied_articles(inquiry: Inquiry) -> Iterator[dict[str, Any]]:
    """For the reviewer only: a query may establish a condition in other words, so none of this is a finding."""
    text, query = inquiry.response.normal, inquiry.query.normal
    if not (query and inquiry.knowledge.catalogue and words("applying").search(text)):
        return
    sound = [c for c in inquiry.citations if c.locators and c.source.versions and not _is_faulted(c, inquiry)]
    for citation in sound[:_MOST_CITATIONS]:
        work = version_named(citation.source, inquiry.tools.as_of)
        for article in Cited(citation, work, inquiry.knowledge.library).articles[:1] if work else ():
            wording = lay_against(text, citation.words.span, [article]) if citation.words else None
            used = wording.source if wording and wording.pieces else None
            listed = [{"text": clause, "established": met} for clause, met in conditions(article, used, query)]
            if work and listed:
                yield {"source": work.title, "section": label_of(article), "conditions": listed}


def _is_faulted(citation: Citation, inquiry: Inquiry) -> bool:
    """Then the article is not the one that was meant, and its conditions would only mislead."""
    places = (citation.span, citation.words.span) if citation.words else (citation.span,)
    errors = (found for found in inquiry.outcomes if isinstance(found, Finding) and found.verdict.is_error)
    return any(error.span.overlaps(place) for error in errors for place in places)
