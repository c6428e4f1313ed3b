from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reviewapp.accounts.roles import Role
from reviewapp.pages.access import PageRequest
from reviewapp.pages.forms import domain_choices


def any_of(label: StrOrPromise, choices: Iterable[tuple[str, StrOrPromise]]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", _("All")), *choices])


class DomainFilters(forms.Form):
    """A list's filters, from its address."""

    roles: tuple[Role, ...] = (Role.CURATOR,)
    domain = forms.ChoiceField()

    def __init__(self, request: PageRequest) -> None:
        super().__init__(request.GET)
        self.fields["domain"] = any_of(_("Domain"), domain_choices(request.user, *self.roles))

    def lookups(self) -> dict[str, Any]:
        """Those that are set and valid."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}
