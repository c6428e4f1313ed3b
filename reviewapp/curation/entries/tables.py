"""The two kinds of row that curators keep by hand. The same pages serve both."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from anchors.models import Entry, Fact, Term
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.pages.filtering import DomainFilters, choice


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    model: type[Entry]
    title: StrOrPromise
    purpose: StrOrPromise
    add_label: StrOrPromise
    fields: tuple[str, ...]
    searched: tuple[str, ...]  # The first also orders the list.

    def rows(self, user: User) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.all()
        return within_scope(rows, user, Role.CURATOR)


FACTS = Table(
    "facts",
    Fact,
    _("Facts"),
    _("Values that answers are checked against. They outrank documents and the chatbot's own context."),
    _("Add a fact"),
    ("subject", "attribute", "value", "unit", "condition", "source", "attribute_aliases", "updated"),
    ("subject", "attribute", "value", "condition", "attribute_aliases", "source"),
)
TERMS = Table(
    "terms",
    Term,
    _("Terms"),
    _("Names that must be exact, and the other ways in which people write them."),
    _("Add a term"),
    ("term", "type", "tier", "aliases", "pattern", "replaced_by"),
    ("term", "aliases", "type"),
)
TABLES = {table.name: table for table in (FACTS, TERMS)}


class EntryFilters(DomainFilters):
    roles = (Role.CURATOR,)
    q = forms.CharField(label=_("Search"), required=False, widget=forms.SearchInput({"data-key": "/"}))
    domain = choice(_("Domain"))

    def rows_of(self, table: Table) -> QuerySet[Any]:
        rows = table.rows(self.user).filter(**self.exact("domain"))
        for word in self.given.get("q", "").split():
            rows = rows.filter(reduce(or_, (Q(**{f"{name}__icontains": word}) for name in table.searched)))
        return rows.order_by(table.searched[0], "pk") if self.is_valid() else rows.none()
