from typing import Any

from django.urls import reverse

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.curation.library.passages import passage_url


def source_url(evidence: dict[str, Any], user: User, domain: str) -> str:
    """Where this person can see the stored row behind a piece of evidence, if anywhere."""
    noun, _, key = (evidence.get("reference") or "").partition(":")
    if noun in ("fact", "term") and key.isdecimal() and user.has_role(Role.CURATOR, domain=domain):
        return reverse("curation:edit", args=[f"{noun}s", key])
    if noun == "work" and key.isdecimal() and user.has_role(Role.CURATOR, domain=domain):
        return reverse("library:work", args=[key])
    return passage_url(evidence)
