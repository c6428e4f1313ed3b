"""What a search box over answers matches."""

import re
from contextlib import suppress
from uuid import UUID

from django import forms
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.review.models import Review
from reviewapp.submissions.models import Submission


def search_field() -> forms.CharField:
    widget = forms.SearchInput({"placeholder": _("Text, user, id or reference code"), "data-key": "/"})
    return forms.CharField(label=_("Search"), required=False, max_length=300, widget=widget)


def named_by(words: str, user: User) -> UUID | None:
    """The one answer that has this id or reference code, whatever its state."""
    if re.fullmatch(r"[0-9a-fA-F]{8}", words):
        coded = list(Review.objects.visible_to(user).filter(code=words.upper()).values_list("pk", flat=True)[:2])
        return coded[0] if len(coded) == 1 else None
    with suppress(ValueError):
        return Submission.objects.visible_to(user).filter(pk=UUID(words)).values_list("pk", flat=True).first()
    return None


def matching(words: str) -> Q:
    """For submissions. Words are matched as substrings, as Chinese has no spaces."""
    return Q(*(_holding(word) for word in words.split())) | Q(text__user_id=words)


def _holding(word: str) -> Q:
    lookup = "contains" if word.lower() == word.upper() else "icontains"  # Folding case is most of a search's cost.
    return Q(**{f"text__query__{lookup}": word}) | Q(**{f"text__response__{lookup}": word})
