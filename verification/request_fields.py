from collections.abc import Sequence
from typing import Any

from verification.answer import Answer
from verification.text.normalise import normalise


def request_fields(answer: Answer, language: str, anchors: Sequence[str]) -> dict[str, Any]:
    """What the condition of any rule or gate can read."""
    query, response = normalise(answer.query).normal, normalise(answer.response).normal
    return {
        "query": query,
        "response": response,
        "text": f"{query}\n{response}",
        "metadata": answer.metadata,
        "domain": answer.domain,
        "language": language,
        "anchors": list(anchors),
    }
