from collections.abc import Iterable

from verification.findings import Finding


def corrected(response: str, findings: Iterable[Finding]) -> str | None:
    """The answer with exactly these findings' corrections applied, or None if they offer none."""
    edits = sorted(((f.span, f.correction) for f in findings if f.correction is not None), reverse=True)
    for span, correction in edits:
        response = response[: span.start] + correction + response[span.end :]
    return response if edits else None
