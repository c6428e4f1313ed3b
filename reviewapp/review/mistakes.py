import json

from django.utils.crypto import salted_hmac

from reviewapp.submissions.models import Submission
from reviewapp.submissions.results import is_personal


def fingerprint(submission: Submission) -> str:
    """Equal for answers with the same findings on the same evidence; with no findings, for the same exchange."""
    findings = [
        [finding["kind"], finding["text"], finding["correction"], [source["quote"] for source in finding["evidence"]]]
        for finding in submission.current_run.text.result["findings"]
    ]
    mistake: list[object] = [submission.domain, findings or (submission.text.query, submission.text.response)]
    if is_personal(submission.current_run):
        mistake.append(submission.text.user_id)
    return salted_hmac("mistake", json.dumps(mistake), algorithm="sha256").hexdigest()[:32]
