from dataclasses import dataclass

from verification.text.segments import Form, Segment, segments
from verification.text.spans import Span


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence, list item, table row or line of code in the normalised answer."""

    segment: Segment
    text: str

    @property
    def span(self) -> Span:
        return self.segment.span


def parse_claims(normal: str) -> list[Claim]:
    return [Claim(segment, segment.span.of(normal)) for segment in segments(normal) if segment.form is not Form.HEADING]
