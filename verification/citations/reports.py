"""Findings and evidence about documents, worded in the answer's language."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from verification.anchoring.anchors import within
from verification.citations.books import Article
from verification.findings import Evidence, Finding, Kind, Origin, Verdict
from verification.inquiry import Inquiry
from verification.knowledge.library import Work
from verification.references.skeleton import grams_of, symbols_of
from verification.text.spans import Span
from verification.values import Value

_LONGEST_QUOTE = 600


def evidence(work: Work, article: Article, used: Span | None = None, score: float = 1.0) -> Evidence:
    """A short article whole; of a long one, the sentences that were used."""
    section = article.section
    marked = article.in_section(used) if used else Span(0, len(section.text))
    shown = Span(0, len(section.text))
    if shown.end > _LONGEST_QUOTE:
        sentences = [sentence for sentence in article.sentences if used and sentence.overlaps(used)]
        shown = article.in_section(Span(sentences[0].start, sentences[-1].end)) if sentences else shown
    limit = _LONGEST_QUOTE * (3 if used else 1)
    dated = work.adopted or work.valid_from
    return Evidence(
        origin=Origin.DOCUMENT,
        source=work.title,
        quote=shown.of(section.text)[:limit] + ("…" if shown.end - shown.start > limit else "") or section.heading,
        section=label_of(article) or None,
        page=section.page_at(marked.start),
        match_score=round(score, 3),
        dated=dated.isoformat() if dated else None,
        reference=f"section:{section.document}:{section.position}:{marked.start}-{marked.end}",
    )


def label_of(article: Article) -> str:
    section = article.section
    return (
        f"{section.label} {section.heading}".strip()
        if section.label[:1].isdigit()
        else section.label or section.heading
    )


@dataclass(frozen=True)
class Reporter:
    check: str
    inquiry: Inquiry

    @cached_property
    def grams(self) -> np.ndarray:
        """Of the whole answer."""
        return grams_of(symbols_of(self.inquiry.response.normal))

    def values_in(self, span: Span) -> list[Value]:
        return [anchor.value for anchor in within(self.inquiry.anchors, span) if anchor.value]

    def say(self, key: str, **fields: object) -> str:
        return self.inquiry.language.message("citations", f"messages.{key}", **fields)

    def source(self, title: str, version: str = "") -> str:
        return self.say("versioned" if version else "source", title=title, version=version)

    def place(self, work: Work, article: Article | None, *, versioned: bool = False) -> str:
        source = self.source(work.title, work.version if versioned else "")
        return self.say("place", source=source, label=label) if article and (label := label_of(article)) else source

    def quote(self, span: Span) -> str:
        return self.inquiry.response.quote(span)

    def error(self, span: Span, kind: Kind, message: str, *shown: Evidence, **options: Any) -> Finding:
        """Contradicted, unless `options` say otherwise."""
        estimated = {"probability": 0.8} if options.get("proven") is False else {}
        fields: dict[str, Any] = {"verdict": Verdict.CONTRADICTED, **estimated, **options}
        return Finding(self.check, span, kind=kind, message=message, evidence=shown, **fields)

    def doubt(self, span: Span, message: str, *shown: Evidence) -> Finding:
        return self.error(span, Kind.UNKNOWN_SOURCE, message, *shown, verdict=Verdict.UNVERIFIED, probability=0.4)
