from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.pages.forms import domain_choices

Choices = Iterable[tuple[str, StrOrPromise]]

_ANY = _("Any")


class FilterForm(forms.Form):
    """Read from the address. A filter that makes no sense shows its error and matches nothing."""

    def __init__(self, data: Any) -> None:
        super().__init__(data, auto_id="filter_%s")

    def offer(self, name: str, choices: Choices) -> None:
        self.fields[name].choices = [("", _ANY), *choices]  # type: ignore[attr-defined]

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value} if self.is_valid() else {}

    def exact(self, *names: str) -> dict[str, Any]:
        return {name: value for name, value in self.given.items() if name in names}


def choice(label: StrOrPromise, choices: Choices = (), blank: StrOrPromise = _ANY) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", blank), *choices])


class DomainFilters(FilterForm):
    """Its `domain` offers those in which the user has one of `roles`. A subclass declares the field, in its place."""

    roles: tuple[Role, ...] = ()

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user, self.domains = user, domain_choices(user, *self.roles)
        self.offer("domain", self.domains)
