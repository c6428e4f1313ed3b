"""A claim against retrieved sections, by the same checks that hold an answer to the passages sent with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from verification.answer import Answer
from verification.checks.context import ContextCheck
from verification.checks.grounding import GroundingCheck
from verification.citations.books import Article
from verification.citations.reports import Reporter, evidence
from verification.citations.scopes import Scope
from verification.citations.wording import lay_against
from verification.findings import Evidence, Finding, Outcome, Support, Verdict
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.knowledge.library import Work
from verification.safety import as_written
from verification.text.normalise import fold
from verification.text.spans import Span
from verification.values import Edit

_LONGEST_SECTION = 20_000
_SUPPORTED = 0.3  # The most doubt with which a claim counts as borne out.


@dataclass
class Consultation:
    report: Reporter
    scope: Scope
    work: Work
    articles: Sequence[Article]

    @cached_property
    def _inner(self) -> Inquiry:
        outer = self.report.inquiry
        sections = (article.section for article in self.articles)
        passages = [
            f"# {section.heading or self.work.title}\n{section.text[:_LONGEST_SECTION]}" for section in sections
        ]
        answer = Answer(self.scope.span.of(outer.response.normal), outer.answer.query, passages)
        return Inquiry(answer, Knowledge(), outer.tools)

    def exactly(self) -> list[Finding]:
        """A figure, a "not" or a modal word that differs from the line which the claim restates."""
        return [self._dressed(finding) for finding in ContextCheck().run(self._inner)]

    def by_estimate(self) -> Iterator[Outcome]:
        for outcome in GroundingCheck().run(self._inner):
            if isinstance(outcome, Finding):
                yield self._dressed(outcome)
            elif isinstance(outcome, Support) and outcome.doubt <= _SUPPORTED:
                shown = self._shown(outcome.span.of(self._inner.response.normal))[1]
                yield Support(self.report.check, self._placed(outcome.span), (shown,), False, outcome.doubt)

    def _placed(self, span: Span) -> Span:
        return self._inner.response.to_original(span).shifted(self.scope.span.start)

    def _shown(self, words: str) -> tuple[Article, Evidence]:
        wording = lay_against(fold(words), Span(0, len(fold(words))), self.articles)
        article, used = (wording.main.article, wording.source) if wording.pieces else (self.articles[0], None)
        return article, evidence(self.work, article, used, wording.share)

    def _dressed(self, finding: Finding) -> Finding:
        report, span = self.report, self._placed(finding.span)
        article, shown = self._shown(finding.evidence[0].quote if finding.evidence else "")
        right = finding.correction and as_written(report.inquiry, Edit(span, finding.correction))
        key = "wrong_value" if right else "conflicts" if finding.verdict is Verdict.CONTRADICTED else "not_found"
        proven = finding.proven and not article.section.ocr
        return replace(
            finding,
            check=report.check,
            span=span,
            message=report.say(key, place=report.place(self.work, article), said=report.quote(span), right=right),
            evidence=(shown,),
            proven=proven,
            probability=finding.probability if proven else min(finding.probability, 0.9),
            correction=right,
            # The inner check saw one claim, so it cannot know what the rest of an answer builds on it.
            safe=finding.safe and proven and bool(self.scope.manner) and len(report.inquiry.claims) == 1,
        )
