"""Whether a cited source exists and is in force."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property

import numpy as np

from verification.citations.books import open_book
from verification.citations.provisos import share_in
from verification.citations.reports import Reporter, evidence
from verification.findings import Evidence, Finding, Kind, Origin, Verdict
from verification.knowledge.catalogue import plain_title, title_key, version_at
from verification.knowledge.library import Work
from verification.knowledge.records import Term
from verification.references.reading import Citation, is_relied_on
from verification.references.skeleton import grams_of, symbols_of
from verification.references.sources import INVENTED, Source
from verification.references.vocabulary import words
from verification.text.spans import Span

_IN_CONTEXT = 0.7
_LIKE_SUCCESSOR = 0.5


def lapsed(source: Source, day: date) -> Term | Work | None:
    """A curator's term outranks the stored text, which cannot know of its own repeal."""
    work = version_at(source.versions, day) if source.versions else None
    return next((item for item in (source.term, work) if item and item.valid_until and item.valid_until < day), None)


class Standing:
    def __init__(self, report: Reporter) -> None:
        self.report, self.inquiry = report, report.inquiry
        self.text = report.inquiry.response.normal

    def judge(self, citation: Citation) -> Iterator[Finding]:
        source, day = citation.source, self.inquiry.tools.as_of
        span = source.span if citation.span.covers(source.span) else citation.span
        name = self.report.source(source.name)
        if source.term and source.term.type == INVENTED:
            message = self.report.say("no_such_source", source=name)
            yield self.report.error(span, Kind.INVENTED_SOURCE, message, verdict=Verdict.UNSUPPORTED)
        elif ended := lapsed(source, day):
            if not source.former and _identity(source) not in self._called_repealed:
                yield self._repealed(citation, span, ended)
        elif not source.versions and span == source.span and self._is_unknown(citation):
            if self.inquiry.knowledge.catalogue.complete:
                message = self.report.say("no_such_source", source=name)
                yield self.report.error(span, Kind.UNKNOWN_SOURCE, message, verdict=Verdict.UNSUPPORTED)
            else:
                yield self.report.doubt(span, self.report.say("unknown_source", source=name))

    @cached_property
    def _called_repealed(self) -> set[str]:
        """Said in the sentence that names the work, or in the next: "…《X法》第5条。该法已废止。" """
        found = set()
        for citation in self.inquiry.citations:
            following = re.compile(r"[^。.\n]{0,80}").match(self.text, citation.sentence.end)
            assert following  # The pattern also matches nothing.
            end = following.end() if "《" not in following[0][:6] or "取代" in following[0] else citation.sentence.end
            quoted = citation.words.span if citation.words and citation.words.rest is None else Span(end, end)
            around = self.text[citation.sentence.start : quoted.start] + self.text[quoted.end : end]
            if words("repealed").search(around):
                found.add(_identity(citation.source))
        return found

    def _repealed(self, citation: Citation, span: Span, ended: Term | Work) -> Finding:
        title = ended.term if isinstance(ended, Term) else ended.title
        message = self.report.say(
            "replaced" if ended.replaced_by else "repealed",
            source=self.report.source(title),
            until=ended.valid_until,
            successor=self.report.source(ended.replaced_by),
        )
        record = Evidence(Origin.FACT, title, message, dated=str(ended.valid_until), reference=ended.reference)
        return self.report.error(span, Kind.REPEALED, message, record, *self._in_successor(citation, ended.replaced_by))

    def _in_successor(self, citation: Citation, title: str) -> Iterator[Evidence]:
        """For the reviewer, who decides whether it still says the same."""
        knowledge = self.inquiry.knowledge
        if citation.words and title and (versions := knowledge.catalogue.versions(title)):
            work = version_at(versions, self.inquiry.tools.as_of)
            found = open_book(work, knowledge.library).shares(symbols_of(citation.words.span.of(self.text)))
            for article, share in list(found.items())[:1]:
                if share >= _LIKE_SUCCESSOR:
                    yield evidence(work, article, score=share)

    def _is_unknown(self, citation: Citation) -> bool:
        source = citation.source
        if not is_relied_on(citation, self.text) or self._in_context(source) or self._in_facts(source):
            return False
        # With passages in hand, a title that is only guessed from its capitals is the context checks' to judge.
        return bool(source.bracketed or citation.locators or not self.inquiry.answer.context)

    @cached_property
    def _context(self) -> str:
        lines = (f"{line.lead} {line.text}" for passage in self.inquiry.passages for line in passage.lines)
        return symbols_of("\n".join((*(passage.title for passage in self.inquiry.passages), *lines)))

    def _in_context(self, source: Source) -> bool:
        if not self.inquiry.answer.context:
            return False
        names = [plain_title(source.name), *((source.term.term, *source.term.aliases) if source.term else ())]
        return any(
            symbols_of(name) in self._context or share_in(name, self._context_grams) >= _IN_CONTEXT for name in names
        )

    @cached_property
    def _context_grams(self) -> np.ndarray:
        return grams_of(self._context)

    def _in_facts(self, source: Source) -> bool:
        """It is a subject of curated facts, or their source."""
        names = [anchor.normal for anchor in self.inquiry.all_anchors if anchor.term]
        facts = self.inquiry.knowledge.facts.about([source.name, *names])
        keys = {title_key(source.name), _identity(source)}
        return any(title_key(f.subject) in keys or any(key in title_key(f.source) for key in keys) for f in facts)


def _identity(source: Source) -> str:
    return title_key(source.term.term if source.term else source.versions[0].title if source.versions else source.name)
