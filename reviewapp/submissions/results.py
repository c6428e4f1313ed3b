"""The result that every route about one answer returns."""

from typing import Any

from reviewapp.submissions.models import Run, Submission
from verification.text.languages import detect, language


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


def is_personal(run: Run) -> bool:
    """One customer's data was looked up for it, so nothing may be carried from it to another's answer."""
    steps = (step for step in run.text.result["audit_log"] if step["step"] == "lookups")
    return any(call.get("personal") for step in steps for call in step["calls"])


def _checked(submission: Submission) -> dict[str, Any]:
    run = submission.run
    if not hasattr(submission, "text"):
        return _without_words(submission, language("en").message("service", "erased")) | {"erased": True}
    if run is None:
        return _without_words(submission, detect(submission.text.response[:200]).message("service", "waiting"))
    shown = submission.text.shown
    return dict(run.text.result, verified_response=shown) if shown else dict(run.text.result)


def _without_words(submission: Submission, message: str) -> dict[str, Any]:
    run = submission.run
    return {
        "verdict": submission.verdict or None,
        "risk": submission.risk or None,
        "shadow_action": (run and run.shadow_action) or None,
        "reasons": [],
        "incomplete": run.incomplete if run else [],
        "hallucination_score": submission.score,
        "hallucination_rate": run.rate if run else None,
        "confidence": run.confidence if run else None,
        "verified_response": message,
        "suggested_response": None,
        "retry_prompt": None,
        "approved_answer": None,
        "quality": {},
        "findings": [],
        "audit_log": [],
    }
