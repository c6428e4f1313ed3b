"""Whether the words given to an article are its words, or its meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from verification.citations.alterations import Alteration, alterations
from verification.citations.books import Article
from verification.citations.provisos import omitted_condition, omitted_proviso
from verification.citations.reports import Reporter, evidence
from verification.citations.wording import NEARLY, Piece, Wording
from verification.findings import Finding, Kind, Outcome, Support, Verdict
from verification.knowledge.library import Work
from verification.references.vocabulary import words
from verification.safety import as_written, is_safe
from verification.text.spans import Span
from verification.values import Edit

_FIRM = 3  # Matching symbols on each side, for a difference in a paraphrase to be a swap.
_RECOGNISED = 0.6
_SHORTEST_SENTENCE = 6


@dataclass(frozen=True, slots=True)
class Content:
    report: Reporter
    work: Work
    named: bool = True  # The answer itself points to these articles. Otherwise nothing is proven or rewritten.

    @property
    def text(self) -> str:
        return self.report.inquiry.response.normal

    def of_quotation(self, wording: Wording) -> list[Finding]:
        return [finding for piece in wording.pieces for finding in self._of_quoted(piece)]

    def _of_quoted(self, piece: Piece) -> Iterator[Finding]:
        changes = list(alterations(self.text, self.report.values_in(piece.span), piece))
        only_swaps = changes and all(change.kind is not Kind.MISQUOTED for change in changes)
        if (only_swaps and piece.held > 1) or (piece.share >= _RECOGNISED and len(changes) == 1):
            yield from (self._altered(change, piece, exact=True) for change in changes)
        elif piece.share < _RECOGNISED and piece.size >= _SHORTEST_SENTENCE:
            yield self.not_held(piece.span, piece.article)
        elif changes and piece.share >= _RECOGNISED:  # Reworded: no single swap would mend it.
            yield self.not_held(Span(changes[0].span.start, changes[-1].span.end), piece.article, proven=False)

    def of_paraphrase(self, wording: Wording) -> list[Finding]:
        return [
            self._altered(change, piece, exact=piece.share >= NEARLY)
            for piece in wording.pieces
            for change in alterations(self.text, self.report.values_in(piece.span), piece)
            if change.kind is not Kind.MISQUOTED and self._is_swap(change, piece)
        ]

    def _is_swap(self, change: Alteration, piece: Piece) -> bool:
        difference = change.difference
        held = sorted((difference.held_before, difference.held_after))
        if piece.share < NEARLY and change.kind is Kind.WRONG_VALUE:
            known = (*change.article.values, *self.report.inquiry.query_values)
            stated = [value for value in self.report.values_in(piece.span) if value.span.overlaps(change.span)]
            is_new = stated and not any(value.relation(other).agrees for value in stated for other in known)
            return bool(
                is_new and all(value.kind != "locator" for value in stated) and held[1] >= _FIRM and piece.share >= 0.5
            )
        is_replacement = all(span.start < span.end for span in (difference.said, difference.written))
        if change.kind is Kind.WRONG_FORCE and not is_replacement:
            return False
        return piece.share >= NEARLY or (piece.share >= _RECOGNISED and held[0] >= _FIRM)

    def _altered(self, change: Alteration, piece: Piece, *, exact: bool) -> Finding:
        report, article = self.report, change.article
        written = change.difference.written
        right = change.right or article.text.quote(written)
        key = change.kind.value if change.right else "other_words" if right else "added_words"
        message = report.say(key, place=report.place(self.work, article), said=report.quote(change.span), right=right)
        proven = exact and self.named and change.right is not None and not article.section.ocr
        return report.error(
            change.span,
            change.kind,
            message,
            evidence(self.work, article, piece.source, piece.share),
            verdict=Verdict.CONTRADICTED if change.right else Verdict.UNSUPPORTED,
            proven=proven,
            correction=change.right and as_written(report.inquiry, Edit(change.span, change.right)),
            safe=proven and change.kind is Kind.WRONG_VALUE and piece.size >= 10 and self._is_safe(change),
        )

    def _is_safe(self, change: Alteration) -> bool:
        inquiry = self.report.inquiry
        statements = (s for found in inquiry.statements for s in found if s.value and s.span.overlaps(change.span))
        statement = next(statements, None)
        return bool(statement and change.value and is_safe(inquiry, statement, change.value))

    def not_held(self, span: Span, article: Article, *, proven: bool = True) -> Finding:
        message = self.report.say("misquoted", place=self.report.place(self.work, article))
        proven = proven and self.named and not article.section.ocr
        shown = evidence(self.work, article, score=0)
        return self.report.error(span, Kind.MISQUOTED, message, shown, verdict=Verdict.UNSUPPORTED, proven=proven)

    def borne_out(self, span: Span, wording: Wording) -> Iterator[Outcome]:
        """Support, and a finding if a proviso was left out."""
        report, article, used = self.report, wording.main.article, wording.source
        is_exact = wording.share >= NEARLY
        shown = evidence(self.work, article, used, wording.share)
        yield Support(report.check, span, (shown,), is_exact, 0 if is_exact else 0.1)
        proviso = used and wording.size >= _SHORTEST_SENTENCE * 2 and omitted_proviso(article, used, report.grams)
        key, proviso = ("proviso_omitted", proviso) if proviso else ("condition_omitted", omitted_condition(wording))
        if proviso and not words("hedges").search(self.text, max(0, span.start - 100), span.end + 200):
            quote = article.text.quote(proviso)
            message = report.say(key, place=report.place(self.work, article), proviso=quote)
            shown = replace(evidence(self.work, article, proviso), quote=quote)
            said = wording.pieces[-1].span
            yield report.error(said, Kind.PROVISO_OMITTED, message, shown, verdict=Verdict.PARTIAL, probability=0.3)
