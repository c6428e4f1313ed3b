from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Turn:
    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Answer:
    """What a chat system sent, already validated."""

    response: str
    query: str = ""
    context: Sequence[Any] = ()  # Passages of text, or any JSON that a tool returned.
    history: Sequence[Turn] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    domain: str = "general"
    ground_truth: str = ""  # The answer that was expected. It is scored against, and is no evidence.
