"""One call to the judge scores one answer on every rubric."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from reviewapp.judge.chat import Task, ask_guarded
from reviewapp.outbound.replies import CallFailed
from reviewapp.quality.models import Rubric
from reviewapp.quality.rubrics import Panel
from verification.answer import Answer
from verification.quality.scores import BEST, LEAST, Score

_AT_ONCE = 16
_SOURCE_CHARACTERS = 20_000
_TURNS, _TURN_CHARACTERS = 4, 2000
_LONGEST_REASON = 300
_FIELDS = {"reason": {"type": "string"}, "score": {"type": "integer", "enum": list(range(LEAST, BEST + 1))}}
_INSTRUCTIONS = (
    "You score a chatbot's `answer` to a user's `query`. `sources` is what it retrieved. Score each rubric below on "
    "its own, with a whole number from 1 (worst) to 5 (best), under the rubric's id. First give the `reason`, in one "
    "sentence in the language of the answer."
)


def judge_all(cases: Sequence[tuple[Panel, Answer]]) -> list[dict[str, Score] | None]:
    """None where there is no judge, or the call failed. It waits its turn at the token bucket."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(lambda case: _judge(*case), cases))


def _judge(panel: Panel, answer: Answer) -> dict[str, Score] | None:
    if panel.judge is None:
        return None
    rubrics = [rubric for rubric in panel.rubrics if not rubric.needs or answer.metadata.get(rubric.needs)]
    listed = "\n\n".join(f"Rubric `{rubric.name}`: {rubric.instructions}" for rubric in rubrics)
    try:
        items = ask_guarded(panel.judge, Task("scores", f"{_INSTRUCTIONS}\n\n{listed}", _FIELDS), _of(answer, rubrics))
    except CallFailed:
        return None
    return {rubric.name: _score(items.get(rubric.name, {})) for rubric in rubrics}


def _of(answer: Answer, rubrics: Sequence[Rubric]) -> dict[str, Any]:
    """Of the metadata, only what a rubric needs leaves the machine."""
    sources = "\n\n".join(p if isinstance(p, str) else json.dumps(p, ensure_ascii=False) for p in answer.context)
    return {
        "earlier_turns": [{turn.role: turn.content[:_TURN_CHARACTERS]} for turn in answer.history[-_TURNS:]],
        "query": answer.query,
        "sources": sources[:_SOURCE_CHARACTERS],
        "sources_are_cut_short": len(sources) > _SOURCE_CHARACTERS,
        "metadata": {rubric.needs: answer.metadata[rubric.needs] for rubric in rubrics if rubric.needs},
        "answer": answer.response,
    }


def _score(item: Mapping[str, Any]) -> Score:
    value, reason = item.get("score"), item.get("reason")
    if isinstance(value, bool) or not isinstance(value, int | float) or not LEAST <= value <= BEST:
        return Score()
    words = " ".join(reason.split()) if isinstance(reason, str) else ""
    return Score(float(value), "".join(filter(str.isprintable, words))[:_LONGEST_REASON])
