"""Whether an answer is about what was asked. Most take up the query's words, and need no model."""

import json
from collections.abc import Iterable

import numpy as np

from verification.answer import Answer
from verification.quality.scores import ACCEPTABLE, BEST, LEAST
from verification.text.keys import keys, weight
from verification.text.languages import every_pattern
from verification.text.normalise import fold
from verification.tools import Tools

_TAKEN_UP, _ALL_BUT_QUOTED = 0.1, 0.4  # Shares of the query's words.
_ON_TOPIC = 3.5
_LEAST_WORDS = 3  # "And for children?" has no topic of its own.
_OPENING = 400  # Characters. The topic shows early, and the rest would only cost time.
_TASK_WITHIN = 60
# Cosines. A good answer to a terse query can be far from it, so only the farthest fall under 3. The line is
# stricter where the context does not hold the query's words either, since the bot then retrieved the wrong thing.
_LINE, _STRICT_LINE, _CLOSE = 0.08, 0.16, 0.55


def relevance(answer: Answer, tools: Tools, *, supported: bool) -> float | None:
    query, response = fold(answer.query), fold(answer.response)
    asked = keys(query)
    if not asked or every_pattern("quality", "tasks").search(query[:_TASK_WITHIN]):
        return None
    if (share := _weight(asked & keys(response)) / _weight(asked)) >= _TAKEN_UP:
        return float(np.interp(share, (_TAKEN_UP, _ALL_BUT_QUOTED), (_ON_TOPIC, BEST)))
    if _weight(asked) < _LEAST_WORDS:
        return None
    retrieved = _context_holds(asked, answer)
    if retrieved and supported:
        return _ON_TOPIC
    tools.check_deadline()
    vectors = tools.models.embedder.embed([query[:_OPENING], response[:_OPENING]])
    line = _STRICT_LINE if answer.context and not (retrieved or answer.history) else _LINE
    return float(np.interp(vectors[0] @ vectors[1], (line - 0.2, line, _CLOSE), (LEAST, ACCEPTABLE, BEST)))


def _weight(found: Iterable[str]) -> float:
    return sum(map(weight, found))


def _context_holds(asked: set[str], answer: Answer) -> bool:
    context = json.dumps(list(answer.context), ensure_ascii=False).lower()
    telling = (key for key in asked if len(key) > (3 if key.isascii() else 1))  # Shorter ones turn up in any text.
    return _weight(key for key in telling if key in context) >= _TAKEN_UP * _weight(asked)
