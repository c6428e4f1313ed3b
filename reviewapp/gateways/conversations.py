"""Chat messages, as the query, context and history of a check."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from reviewapp.gateways.passages import split_passages, states_facts
from reviewapp.intake import limits
from reviewapp.intake.documents import storable

_END_OF_A_DOCUMENT = 1000  # Characters. The question usually comes last.


class Message(Struct):
    role: str
    content: str | list[Any] | None = None

    @property
    def text(self) -> str:
        """Pictures, sound and files are not read."""
        if isinstance(self.content, str):
            return self.content
        parts = (part.get("text") if isinstance(part, dict) else part for part in self.content or ())
        return "\n".join(part for part in parts if isinstance(part, str))


def request_from(messages: Sequence[Message], *, user_passages: bool) -> dict[str, Any]:
    """Raises TooLarge."""
    texts = [message.text for message in messages]
    limits.CONTEXT.check(sum(len(text) or 1 for text in texts))
    context: list[str] = []
    turns: list[dict[str, str]] = []
    for message, text in zip(messages, map(storable, texts), strict=True):
        if message.role in ("tool", "function"):
            context.append(text)
        elif message.role in ("system", "developer"):
            passages, rest = split_passages(text)
            context += [*passages, rest] if states_facts(rest) else passages
        else:
            passages, rest = _users_passages(text) if message.role == "user" and user_passages else ([], text)
            context += passages
            turns.append({"role": message.role, "content": rest})
    asked = max((place for place, turn in enumerate(turns) if turn["role"] == "user"), default=None)
    query = "" if asked is None else turns.pop(asked)["content"]
    history = [turn for turn in turns if turn["content"].strip()]
    return {"query": query, "context": [passage for passage in context if passage.strip()], "history": history}


def _users_passages(text: str) -> tuple[list[str], str]:
    """A heading with no question beside it is the user's own, and what is too long for a question is a document."""
    passages, rest = split_passages(text)
    if not rest.strip() and len(text) <= _END_OF_A_DOCUMENT and "</" not in text:
        return [], text
    return ([*passages, rest], rest[-_END_OF_A_DOCUMENT:]) if len(rest) > limits.QUERY.most else (passages, rest)
