"""An answer as HTML, with its findings marked. The text of the HTML is exactly the answer, so offsets hold in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from reviewapp.pages.vocabulary import tone_of
from verification.findings import Verdict, worst

Findings = Sequence[dict[str, Any]]

_BEFORE, _EXCERPT = 40, 220


def marked(response: str, findings: Findings, *, numbered: bool = True) -> SafeString:
    return mark_safe("".join(_pieces(response, findings, numbered)))


def excerpt(response: str, findings: Findings) -> SafeString:
    """A few lines, from a little before the first finding."""
    first = min((finding["start"] for finding in findings), default=0)
    start = first - _BEFORE if first > 2 * _BEFORE else 0
    words = response[start : start + _EXCERPT]
    shifted = [
        finding | {"start": finding["start"] - start, "end": min(finding["end"] - start, len(words))}
        for finding in findings
        if finding["start"] < start + len(words)
    ]
    ending = "…" if start + len(words) < len(response) else ""
    return format_html("{}{}{}", "…" if start else "", marked(words, shifted, numbered=False), ending)


def _pieces(response: str, findings: Findings, numbered: bool) -> Iterator[str]:
    opening, closing = defaultdict(set), defaultdict(set)
    for position, finding in enumerate(findings):
        opening[finding["start"]].add(position)
        closing[finding["end"]].add(position)
    inside: set[int] = set()
    for start, end in pairwise(sorted({0, len(response), *opening, *closing})):
        inside = (inside | opening[start]) - closing[start]
        words = mark_safe(escape(response[start:end]).replace("\r", "&#13;"))  # Browsers drop a bare one.
        if not inside:
            yield words
            continue
        tone = tone_of(worst(Verdict(findings[position]["verdict"]) for position in inside))
        numbers = ",".join(str(position + 1) for position in sorted(inside & closing[end])) if numbered else ""
        covered = " ".join(map(str, sorted(inside)))
        yield format_html('<mark class="{}" data-findings="{}" data-n="{}">{}</mark>', tone, covered, numbers, words)
