"""A finding's words as a note quotes them."""

from verification.findings import Finding
from verification.text.normalise import normalise
from verification.text.spans import Span
from verification.values import read_values

_REACH = 40


def before_and_after(response: str, finding: Finding) -> tuple[str, str]:
    """The marked words and their correction, each with the rest of its value: "12小时", where "12" was marked."""
    start, end = finding.span
    offset = max(0, start - _REACH)
    near = normalise(response[offset : end + _REACH])
    values = (near.to_original(value.span).shifted(offset) for value in read_values(near.normal))
    whole = next((span for span in values if span.covers(finding.span)), finding.span)
    new = Span(whole.start, start).of(response) + (finding.correction or "") + Span(end, whole.end).of(response)
    return whole.of(response).replace("**", "").strip(), new.replace("**", "").strip()


def shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
