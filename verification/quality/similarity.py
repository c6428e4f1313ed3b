"""How near an answer is to the one that was expected."""

import numpy as np

from verification.answer import Answer
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.parsing.comparing import Aspect
from verification.quality.scores import ACCEPTABLE, BEST, LEAST
from verification.text.keys import keys, weight
from verification.text.normalise import fold
from verification.tools import Tools
from verification.values import Relation

_CLOSENESS = (0.2, 0.5, 0.85)  # At which the score is 1, 3 and 5.
_WITH_A_CONFLICT = 2  # At most: a changed figure or a dropped "not" hardly moves an embedding.
_RESTATED = 0.8
_OF_RECALL = 0.75  # To leave out what was expected is worse than to say more.


def similarity(answer: Answer, tools: Tools) -> float | None:
    if not answer.ground_truth.strip():
        return None
    if fold(answer.ground_truth).split() == fold(answer.response).split():
        return BEST
    said = Inquiry(Answer(answer.response, answer.query, [answer.ground_truth]), Knowledge(), tools)
    expected = Inquiry(Answer(answer.ground_truth), Knowledge(), tools)
    cosines = _vectors(expected) @ _vectors(said).T
    by_meaning = _OF_RECALL * cosines.max(axis=1).mean() + (1 - _OF_RECALL) * cosines.max(axis=0).mean()
    score = float(np.interp(max(by_meaning, _words_kept(expected, said)), _CLOSENESS, (LEAST, ACCEPTABLE, BEST)))
    return min(score, _WITH_A_CONFLICT) if _replaces_a_value(expected, said) or _says_the_opposite(said) else score


def _vectors(inquiry: Inquiry) -> np.ndarray:
    rows = []
    for sentence in [claim.text for claim in inquiry.claims] or [inquiry.response.normal]:
        inquiry.tools.check_deadline()
        rows.append(inquiry.tools.models.embedder.embed([sentence]))
    return np.concatenate(rows)


def _words_kept(expected: Inquiry, said: Inquiry) -> float:
    """For a ground truth of a few words, which no whole sentence resembles."""
    wanted = keys(expected.response.normal)
    return _OF_RECALL * sum(map(weight, wanted & keys(said.response.normal))) / (sum(map(weight, wanted)) or 1)


def _replaces_a_value(expected: Inquiry, said: Inquiry) -> bool:
    """An expected value is missing, and one of its kind stands that neither the query nor the ground truth has."""
    new = [v for v in said.values if not any(v.relation(o).agrees for o in (*expected.values, *said.query_values))]
    for wanted in expected.values:
        said.tools.check_deadline()
        missing = not any(value.relation(wanted).agrees for value in said.values)
        if missing and any(value.relation(wanted) is Relation.DIFFERENT for value in new):
            return True
    return False


def _says_the_opposite(said: Inquiry) -> bool:
    return any(
        wording.conflicts_in(Aspect.POLARITY)
        and wording.link.cover >= _RESTATED
        and wording.agreeing < wording.link.score
        for record in said.bindings.values()
        for wording in record.wordings
    )
