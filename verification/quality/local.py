"""The scores that need no judge."""

import logging
from collections.abc import Callable

from verification.answer import Answer
from verification.assessment import Assessment
from verification.findings import Verdict
from verification.quality.groundedness import groundedness
from verification.quality.relevance import relevance
from verification.quality.scores import Score
from verification.quality.similarity import similarity
from verification.tools import Tools

logger = logging.getLogger(__name__)


def local_scores(answer: Answer, assessment: Assessment, tools: Tools) -> dict[str, Score]:
    declines = assessment.verdict is Verdict.NO_CLAIMS  # A greeting or a refusal has no topic to be off.
    supported = assessment.verdict is Verdict.SUPPORTED
    return {
        "groundedness": _attempt(lambda: groundedness(assessment)),
        "relevance": Score() if declines else _attempt(lambda: relevance(answer, tools, supported=supported)),
        "similarity": _attempt(lambda: similarity(answer, tools)),
    }


def _attempt(measure: Callable[[], float | None]) -> Score:
    """A score is never worth an answer's result."""
    try:
        value = measure()
    except TimeoutError:
        return Score()
    except Exception:
        logger.exception("A quality score failed")
        return Score()
    return Score(None if value is None else round(value, 1))
