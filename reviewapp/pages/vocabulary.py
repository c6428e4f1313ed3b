"""The product's own words, as people read them: each has a label and a tone."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

WORDS: dict[str, tuple[StrOrPromise, str]] = {
    # Verdicts
    "contradicted": (_("Contradicted"), "bad"),
    "unsupported": (_("Unsupported"), "warn"),
    "partial": (_("Partial"), "warn"),
    "unverified": (_("Unverified"), ""),
    "supported": (_("Supported"), "good"),
    "no_claims": (_("No claims"), ""),
    # Actions
    "pass": (pgettext_lazy("action", "Pass"), "good"),
    "correct": (pgettext_lazy("action", "Correct"), "info"),
    "flag": (pgettext_lazy("action", "Flag"), "warn"),
    "hold": (pgettext_lazy("action", "Hold"), "bad"),
    "block": (pgettext_lazy("action", "Block"), "bad"),
    # Risks
    "low": (_("Low"), ""),
    "medium": (_("Medium"), "warn"),
    "high": (_("High"), "bad"),
    # Decisions
    "approve": (_("Approved"), "good"),
    "edit": (_("Edited"), "info"),
    "reject": (_("Rejected"), "bad"),
    "escalate": (_("Escalated"), "warn"),
    # Rules and gates
    "draft": (_("Draft"), ""),
    "shadow": (_("Shadow"), "info"),
    "live": (_("Live"), "good"),
    # Changes
    "added": (_("Added"), "good"),
    "changed": (_("Changed"), "info"),
    "removed": (_("Removed"), "bad"),
}


def label_of(word: str) -> StrOrPromise:
    return WORDS[word][0] if word in WORDS else word.replace("_", " ")


def tone_of(word: str) -> str:
    return WORDS[word][1] if word in WORDS else ""
