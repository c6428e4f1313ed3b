"""One email for each curator and admin, about their own domains."""

from collections import defaultdict
from collections.abc import Sequence

from django.conf import settings
from django.urls import reverse

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.freshness.models import Notice
from reviewapp.outbound.mail import send_email

_MOST_LINES = 50


def audiences(notices: Sequence[Notice]) -> dict[tuple[str, ...], list[str]]:
    """Addresses, by the domains that they may hear of. Those who see the same share a message."""
    domains = sorted({notice.domain for notice in notices})
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for person in User.objects.exclude(email=""):
        if theirs := tuple(domain for domain in domains if person.has_role(Role.CURATOR, domain=domain)):
            groups[theirs].append(person.email)
    return groups


def tell(addresses: Sequence[str], notices: Sequence[Notice]) -> None:
    lines = [
        " ".join(
            f"- [{notice.domain}] {notice.get_cause_display()}: {notice.title[:200]} ({notice.detail[:200]})".split()
        )
        for notice in notices[:_MOST_LINES]
    ]
    if more := len(notices) - len(lines):
        lines.append(f"… and {more:,} more.")
    body = "\n".join([*lines, "", settings.PUBLIC_URL + reverse("freshness")])
    send_email(f"Knowledge to review: {len(notices):,} new", body, addresses)
