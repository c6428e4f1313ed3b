"""The optional last tier: a language model that an admin has set, asked about the claims still in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from verification.findings import Verdict


@dataclass(frozen=True, slots=True)
class Question:
    claims: tuple[str, ...]
    lines: tuple[str, ...]  # Of the context: those that bear on the claims.
    user: str  # The end of the user's side of the conversation.


@dataclass(frozen=True, slots=True)
class Opinion:
    """As the judge gave it. Nothing in it has been verified."""

    verdict: Verdict
    words: str = ""  # Of the claim: those that are wrong.
    quotes: Sequence[str] = ()  # Of the lines.


class NoOpinion(TimeoutError):
    """The judge failed. As with a check that runs out of time, the engine names it in `incomplete`."""


class Judge(Protocol):
    def opinions(self, question: Question, deadline: float | None) -> Sequence[Opinion | None]:
        """One for each claim, in order. Raise NoOpinion."""


class Hearing:
    """One answer's single call. The second check, of a corrected text, reuses what was said and asks nothing."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._heard: dict[str, Opinion | None] | None = None

    def opinions(self, question: Question, deadline: float | None) -> dict[str, Opinion | None]:
        """By claim."""
        if self._heard is None:
            self._heard = {}
            self._heard = dict(zip(question.claims, self._judge.opinions(question, deadline), strict=True))
        return self._heard
