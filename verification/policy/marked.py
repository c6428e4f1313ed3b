"""A finding's words as a note quotes them."""

from verification.findings import Finding


def before_and_after(response: str, finding: Finding) -> tuple[str, str]:
    return finding.span.of(response), finding.correction or ""


def shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
