"""Email about holds that nobody has picked up. It names reference codes, and never holds users' text."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.jobs.models import Job
from reviewapp.jobs.registry import job
from reviewapp.outbound.mail import send_email
from reviewapp.policies.store import settings_for
from reviewapp.review.models import Review

_MOST_CODES = 20


@transaction.atomic
def tell_of_new_holds() -> None:
    """One message for each domain and rank, within staffed hours. A hold is told of once for each rank."""
    untold = Review.objects.open().unleased().filter(urgency=0, told=False)
    for domain, escalated in untold.values_list("domain", "escalated").distinct():
        if settings_for(domain).staffed_hours.covers(timezone.now()):
            holds = untold.filter(domain=domain, escalated=escalated).most_urgent_first()
            if codes := dict(holds.select_for_update(skip_locked=True).values_list("pk", "code")):
                Review.objects.filter(pk__in=codes).update(told=True)
                email_reviewers.enqueue(domain=domain, escalated=escalated, codes=list(codes.values()))


@job("email_reviewers", retry_after=(30, 120))
def email_reviewers(job: Job) -> None:
    domain, codes = job.payload["domain"], job.payload["codes"]
    subjects, bodies = zip(*(_message(language, domain, codes) for language, _name in settings.LANGUAGES), strict=True)
    roles = (Role.SENIOR,) if job.payload["escalated"] else (Role.REVIEWER, Role.SENIOR)
    send_email(" / ".join(subjects), "\n\n".join(bodies), _addresses(domain, *roles) or _addresses(domain, Role.ADMIN))


def _addresses(domain: str, *roles: Role) -> set[str]:
    return {user.email for role in roles for user in User.objects.with_role(role, domain) if user.email}


def _message(language: str, domain: str, codes: Sequence[str]) -> tuple[str, str]:
    link = f"{settings.PUBLIC_URL}/queue?state=held&domain={domain}" if settings.PUBLIC_URL else ""
    listed = ", ".join(codes[:_MOST_CODES]) + ", …" * (len(codes) > _MOST_CODES)
    with translation.override(language):
        subject = _("Held in %(domain)s: %(n)d") % {"domain": domain, "n": len(codes)}
        return subject, f"{_('Users are waiting for a decision on these answers:')}\n{listed}\n{link}".strip()
