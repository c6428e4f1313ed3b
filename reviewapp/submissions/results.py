"""The result that every route about one answer returns."""

from typing import Any

from reviewapp.submissions.models import Submission

_WAITING = "This answer is being checked. Reference: {}"
_WAITING_CHINESE = "该回答正在校验中。参考编号：{}"
_ERASED = "The texts of this answer have been erased."


def result_of(submission: Submission) -> dict[str, Any]:
    """For many at once, fetch them `with_results()`."""
    standing = {
        "id": str(submission.pk),
        "state": submission.state,
        "domain": submission.domain,
        "action": submission.action or None,
        "decision": submission.decision or None,
    }
    return standing | _checked(submission) | standing


def _checked(submission: Submission) -> dict[str, Any]:
    run = submission.run
    if not hasattr(submission, "text"):
        return _without_words(submission, _ERASED) | {"erased": True}
    if run is None:
        chinese = any("一" <= character <= "鿿" for character in submission.text.response[:200])
        return _without_words(submission, (_WAITING_CHINESE if chinese else _WAITING).format(submission.pk))
    shown = submission.text.shown
    return dict(run.text.result, verified_response=shown) if shown else dict(run.text.result)


def _without_words(submission: Submission, message: str) -> dict[str, Any]:
    run = submission.run
    return {
        "verdict": submission.verdict or None,
        "risk": submission.risk or None,
        "reasons": [],
        "incomplete": run.incomplete if run else [],
        "hallucination_score": submission.score,
        "hallucination_rate": run.rate if run else None,
        "confidence": run.confidence if run else None,
        "verified_response": message,
        "suggested_response": None,
        "retry_prompt": None,
        "findings": [],
        "audit_log": [],
    }
