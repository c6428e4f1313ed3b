from collections.abc import Iterable

from django.conf import settings
from django.core.mail import EmailMessage


def send_email(subject: str, body: str, to: Iterable[str]) -> bool:
    """One plain-text message. False if there is no mail server or nobody to write to.

    It raises OSError if the server fails, so call it from a job, which is retried.
    """
    recipients = sorted(set(filter(None, to)))
    if not (settings.MAILERS and recipients):
        return False
    return bool(EmailMessage(f"[Anchorwatch] {' '.join(subject.split())}", body, to=recipients).send())
