from collections.abc import Iterable

from verification.findings import Finding
from verification.text.spans import edited


def corrected(response: str, findings: Iterable[Finding]) -> str | None:
    """The answer with exactly these findings' corrections applied, or None if they offer none."""
    edits = [(f.span, f.correction) for f in findings if f.correction is not None]
    return edited(response, edits) if edits else None
