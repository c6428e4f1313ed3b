"""Chat messages, as the query, context and history of a check."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from reviewapp.gateways.passages import split_passages, states_facts
from reviewapp.intake import limits
from reviewapp.intake.documents import storable
from verification.user_passages import USER_PASSAGE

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


def request_from(
    messages: Sequence[Message], *, trusts_users: bool, context: list[Any] | None = None
) -> dict[str, Any]:
    """`context` replaces any that the messages hold. Raises TooLarge."""
    limits.CONTEXT.check(sum(len(message.text) or 1 for message in messages))
    retrieved: list[str] = []
    stated: list[str] = []
    from_users: list[str] = []
    turns: list[dict[str, str]] = []
    for message in messages:
        text = storable(message.text)
        if message.role in ("tool", "function"):
            retrieved.append(text)
        elif message.role in ("system", "developer"):
            passages, rest = split_passages(text)
            retrieved += passages
            stated += [rest] if states_facts(rest) else []
        else:
            passages, rest = _users_passages(text) if message.role == "user" else ([], text)
            (retrieved if trusts_users else from_users).extend(passages)
            turns.append({"role": message.role, "content": rest})
    asked = max((place for place, turn in enumerate(turns) if turn["role"] == "user"), default=None)
    query = "" if asked is None else turns.pop(asked)["content"]
    # An application that sends its passages some other way did not put these in the user's message.
    role = "user" if retrieved or context is not None else USER_PASSAGE
    turns += ({"role": role, "content": passage} for passage in from_users)
    found = [passage for passage in (*retrieved, *stated) if passage.strip()]
    history = [turn for turn in turns if turn["content"].strip()]
    return {"query": query, "context": found if context is None else context, "history": history}


def _users_passages(text: str) -> tuple[list[str], str]:
    """A heading with no question beside it is the user's own, and what is too long for a question is a document."""
    passages, rest = split_passages(text)
    if not rest.strip() and len(text) <= _END_OF_A_DOCUMENT and "</" not in text:
        return [], text
    return ([*passages, rest], rest[-_END_OF_A_DOCUMENT:]) if len(rest) > limits.QUERY.most else (passages, rest)
