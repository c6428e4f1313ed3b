"""The engine's Judge, over HTTP."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from anchors.snapshot import Snapshot
from reviewapp.judge.chat import Task, ask_guarded
from reviewapp.judge.models import Endpoint
from reviewapp.outbound import client
from reviewapp.outbound.configured import Configured
from reviewapp.outbound.replies import CallFailed
from verification.findings import Verdict
from verification.knowledge.judge import Hearing, NoOpinion, Opinion, Question

logger = logging.getLogger(__name__)

_VERDICTS = (Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.UNSUPPORTED)
_MOST_QUOTES = 5

CLAIMS = Task(
    "opinions",
    """You check claims from a chatbot's answer against the sources that it retrieved. Use the sources alone, not what \
you know. `user` is what the user said: it proves the user's own particulars and nothing else. A rewording, a \
translation, a converted unit, a rounding and a sum that follows from the sources are all supported. Watch for a value \
from the wrong row or tier, a dropped or added "not", a changed "must" or "may", and a widened condition.

Give one opinion for each claim:
- `quotes`: the passages that decide it, each copied exactly from one source. Only `unsupported` may have none.
- `verdict`: `supported` if the sources bear out all of it, `contradicted` if they say otherwise, `unsupported` if \
they do not say.
- `words`: the fewest words that are wrong or unsupported, copied exactly from the claim's last line. Empty if it is \
supported.""",
    {
        "quotes": {"type": "array", "items": {"type": "string"}},
        "verdict": {"type": "string", "enum": _VERDICTS},
        "words": {"type": "string"},
    },
)


@dataclass(frozen=True, slots=True)
class RemoteJudge:
    endpoint: Endpoint

    def opinions(self, question: Question, deadline: float | None) -> Sequence[Opinion | None]:
        try:
            return read_opinions(ask_guarded(self.endpoint, CLAIMS, material_of(question), deadline), question)
        except CallFailed as failure:
            logger.info("The judge gave no opinion: %s", failure.cause)
            raise NoOpinion from None


def hearing_for(domain: str, known: Snapshot) -> Hearing | None:
    """For one answer."""
    judge = _judge_for(domain, known)
    return Hearing(judge) if judge else None


@Configured
def _judge_for(domain: str) -> RemoteJudge | None:
    endpoint = Endpoint.objects.filter(checks_claims=True).first()
    if endpoint is None or not endpoint.serves(domain):
        return None
    client.prepare()
    return RemoteJudge(endpoint)


def material_of(question: Question) -> dict[str, Any]:
    claims = [{"id": str(number), "text": text} for number, text in enumerate(question.claims, 1)]
    return {"user": question.user, "sources": question.lines, "claims": claims}


def read_opinions(items: Mapping[str, Mapping[str, Any]], question: Question) -> list[Opinion | None]:
    return [_opinion(items.get(str(number), {})) for number in range(1, len(question.claims) + 1)]


def _opinion(item: Mapping[str, Any]) -> Opinion | None:
    verdict, words, quotes = item.get("verdict"), item.get("words") or "", item.get("quotes") or []
    if verdict in _VERDICTS and isinstance(quotes, list) and all(isinstance(text, str) for text in (words, *quotes)):
        return Opinion(Verdict(verdict), words, [quote for quote in quotes if quote.strip()][:_MOST_QUOTES])
    return None
