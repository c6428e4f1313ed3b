"""One pass of the reader: a few claims, after the user's words and the lines that bear on them."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from verification.answer import Answer
from verification.grounding.alignment import Alignment
from verification.grounding.selection import render_lines, select_lines
from verification.parsing.claims import Claim
from verification.text.keys import length_in_tokens
from verification.text.normalise import fold
from verification.text.spans import Span

CLAIM_TOKENS = 115
EVIDENCE_TOKENS = 240
_USER_TOKENS = 70


@dataclass(frozen=True, slots=True)
class Window:
    evidence: str
    text: str
    question: str
    context: Set[str]  # The keys of every line, shown or not.
    claims: tuple[Claim, ...]
    places: tuple[Span, ...]  # Of each claim in `text`.


def batches(claims: Sequence[Claim], size: int = CLAIM_TOKENS) -> Iterator[list[Claim]]:
    """Runs of claims that each fill one window."""
    batch: list[Claim] = []
    used = 0
    for claim in claims:
        tokens = length_in_tokens(claim.text)
        if batch and used + tokens > size:
            yield batch
            batch, used = [], 0
        batch.append(claim)
        used += tokens
    if batch:
        yield batch


def user_words(answer: Answer) -> str:
    """The user's side of the conversation. The bot's earlier turns prove nothing."""
    return fold(" ".join([*(turn.content for turn in answer.history if turn.role == "user"), answer.query])).strip()


def open_window(alignment: Alignment, claims: Sequence[Claim], user: str, budget: int = EVIDENCE_TOKENS) -> Window:
    claims = sorted(claims, key=lambda claim: claim.span)
    text, places = "", []
    for claim in claims:
        for heading in (claim.segment.lead, " | ".join(cell.header for cell in claim.segment.cells)):
            if heading not in text:
                text += f"{heading[-120:]} "
        places.append(Span(len(text), len(text) + len(claim.text)))
        text += f"{claim.text} "
    latest = user[-(len(user) * _USER_TOKENS // length_in_tokens(user)) :]
    lines = render_lines(alignment, select_lines(alignment, [claim.text for claim in claims], latest, budget))
    return Window(lines, text.rstrip(), latest, alignment.keys, tuple(claims), tuple(places))
