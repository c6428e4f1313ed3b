from collections.abc import Iterator
from dataclasses import replace

from verification.binding.proof import has_one_fix, proves_value, proves_wording
from verification.binding.records import Link, Standing, ValueRecord, WordingRecord
from verification.binding.wording import edit_for, evidence_of
from verification.checks.base import Check
from verification.findings import Finding, Kind, Origin, Support, Verdict
from verification.inquiry import Inquiry
from verification.parsing.comparing import Aspect
from verification.safety import as_written, is_safe
from verification.text.spans import Span
from verification.values import Quantity

_CURATED = (Origin.FACT, Origin.DOCUMENT)


class ContextCheck(Check):
    """A claim that restates a line of the context, with one value, "not" or modal word changed."""

    id = "context"

    def run(self, inquiry: Inquiry) -> Iterator[Finding]:
        vouched = [
            o for o in inquiry.outcomes if isinstance(o, Support) and any(e.origin in _CURATED for e in o.evidence)
        ]
        for record in inquiry.bindings.values():
            found = [self._value(inquiry, v, v.rival) for v in record.values if v.rival and proves_value(v)]
            found += [self._wording(inquiry, wording) for wording in record.wordings if proves_wording(wording)]
            for finding, link in found:
                support = next((support for support in vouched if support.span.overlaps(finding.span)), None)
                yield _outranked(inquiry, finding, link, support) if support else finding

    def _finding(self, inquiry: Inquiry, span: Span, link: Link, kind: Kind, key: str) -> Finding:
        message = _message(inquiry, key, span, link)
        return Finding(self.id, span, Verdict.CONTRADICTED, kind, message, (evidence_of(link, inquiry.language),))

    def _value(self, inquiry: Inquiry, record: ValueRecord, link: Link) -> tuple[Finding, Link]:
        key = "swapped_in_context" if record.standing is Standing.SWAPPED else "wrong_in_context"
        finding = self._finding(inquiry, record.statement.span, link, Kind.WRONG_VALUE, key)
        if (right := link.comparison.right) and (edit := edit_for(record)):
            # A figure of the user's may have gone into a sum that the search did not find.
            computed = any(isinstance(value, Quantity) for value in inquiry.query_values)
            safe = has_one_fix(record) and not computed and is_safe(inquiry, record.statement, right)
            finding = replace(finding, span=edit.span, correction=as_written(inquiry, edit), safe=safe)
        return finding, link

    def _wording(self, inquiry: Inquiry, record: WordingRecord) -> tuple[Finding, Link]:
        clause, link = record.statement.clause, record.link
        if record.conflicts_in(Aspect.FORCE):
            return self._finding(
                inquiry, clause.force[1] or clause.span, link, Kind.WRONG_FORCE, "force_in_context"
            ), link
        return self._finding(inquiry, clause.span, link, Kind.WRONG_POLARITY, "opposite_in_context"), link


def _message(inquiry: Inquiry, key: str, span: Span, link: Link) -> str:
    known = link.source.statement
    right = known.value.text if known.value and link.comparison.right else known.clause.text
    return inquiry.language.message("facts", key, said=inquiry.response.quote(span).replace("**", ""), right=right)


def _outranked(inquiry: Inquiry, finding: Finding, link: Link, support: Support) -> Finding:
    """Curated knowledge is trusted over the context, but a reviewer must see that they differ."""
    message = _message(inquiry, "fact_differs", support.span, link)
    evidence = (*support.evidence, *finding.evidence)
    return Finding(finding.check, support.span, Verdict.UNVERIFIED, Kind.SOURCES_DISAGREE, message, evidence)
