"""Which work each claim is about, where it gives no article number."""

from collections.abc import Iterator
from dataclasses import dataclass

from verification.citations.cited import version_named
from verification.citations.standing import lapsed
from verification.inquiry import Inquiry
from verification.knowledge.catalogue import version_at
from verification.knowledge.library import Work
from verification.parsing.claims import Claim
from verification.references.quotations import Manner
from verification.references.reading import Citation, is_relied_on
from verification.text.spans import Span, touched


@dataclass(frozen=True, slots=True)
class Scope:
    span: Span  # The claim, less the words that cite.
    work: Work | None = None
    manner: Manner | None = None  # If the answer gives the work as its source.


def scopes(inquiry: Inquiry) -> Iterator[tuple[Claim, Scope]]:
    """A claim that names nothing is about what the claim before it, or the query, was about."""
    spans = [claim.span for claim in inquiry.claims]
    citing: dict[int, list[Citation]] = {}
    for citation in inquiry.citations:
        for span in (citation.span, *([citation.words.span] if citation.words else [])):
            for index in touched(spans, span):
                citing.setdefault(index, []).append(citation)
    topic = _subjects(inquiry.query.normal, inquiry)
    for index, claim in enumerate(inquiry.claims):
        citations = citing.get(index, [])
        topic = _subjects(claim.text, inquiry) or topic
        if any(citation.is_exact or not citation.source.versions for citation in citations):
            continue
        if cited := next((c for c in citations if c.words and is_relied_on(c, inquiry.response.normal)), None):
            if scope := _cited(claim, cited, inquiry):
                topic = [scope.work] if scope.work and inquiry.knowledge.catalogue.has_subject(scope.work) else topic
                yield claim, scope
        else:
            yield claim, Scope(claim.span, topic[0] if len(topic) == 1 else None)


def _cited(claim: Claim, citation: Citation, inquiry: Inquiry) -> Scope | None:
    assert citation.words
    said, day = citation.words.span, inquiry.tools.as_of
    work = version_named(citation.source, day)
    if not work or lapsed(citation.source, day) or not said.overlaps(claim.span):
        return None
    return Scope(Span(max(said.start, claim.span.start), min(said.end, claim.span.end)), work, citation.words.manner)


def _subjects(text: str, inquiry: Inquiry) -> list[Work | None]:
    """None stands for a named thing that no one work is about, so that it ends the topic."""
    knowledge, day = inquiry.knowledge, inquiry.tools.as_of
    terms = [match.term for match in knowledge.dictionary.find(text, day)]
    found = [knowledge.catalogue.subjects.find(" ".join((term.term, *term.aliases))) for term in terms]
    matches = [*knowledge.catalogue.subjects.find(text), *(match for group in found for match in group)]
    versions = (knowledge.catalogue.versions(match.term.type) for match in matches)
    works = [work if of and (work := version_at(of, day)).in_force(day) else None for of in versions]
    return list(dict.fromkeys(works)) or [None] * bool(terms)
