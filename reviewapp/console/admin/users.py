from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.logins import forget_failures
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.users import create_user, reset_password, set_active, set_roles
from reviewapp.audit.chain import record
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.forms import DomainsField
from reviewapp.pages.paging import paged
from reviewapp.sso.identities import identity_field, link


class UserForm(forms.ModelForm[User]):
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        choices=Role,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("A senior reviewer can also review, and an admin can do everything."),
    )
    domains = DomainsField()

    class Meta:
        model = User
        fields = ["username", "email"]

    def __init__(self, data: Any, person: User | None, admin: User) -> None:
        grants = list(person.grants.all()) if person else []
        initial = {"roles": sorted({g.role for g in grants}), "domains": sorted({g.domain for g in grants} - {""})}
        super().__init__(data, instance=person, initial=initial)
        self.admin = admin
        self.fields["username"].disabled = person is not None  # The audit chain names people by it.
        self.fields.update(identity_field(person))

    def clean(self) -> None:
        still_admin = Role.ADMIN in self.cleaned_data.get("roles", []) and not self.cleaned_data.get("domains")
        if self.instance == self.admin and not still_admin:
            raise forms.ValidationError(_("You cannot take away your own admin role. Ask another admin."))

    @transaction.atomic
    def store(self) -> tuple[User, str]:
        """With the one-time password of a new user."""
        given, person, password = self.cleaned_data, self.instance, ""
        if person.pk is None:
            person, password = create_user(given["username"], given["roles"], given["domains"], by=self.admin)
        elif {"roles", "domains"} & set(self.changed_data):
            set_roles(person, given["roles"], given["domains"], by=self.admin)
        if "email" in self.changed_data:
            User.objects.filter(pk=person.pk).update(email=given["email"])
            record(self.admin, "user.email_set", person)
        if "subject" in self.changed_data:
            link(person, given["subject"], by=self.admin)
        return person, password


@page(Role.ADMIN, everywhere=True)
def users(request: PageRequest) -> HttpResponse:
    people = paged(request, User.objects.order_by("-is_active", "username").prefetch_related("grants"))
    rows = [
        (person, {g.get_role_display(): None for g in grants}, sorted({g.domain for g in grants} - {""}))
        for person in people
        for grants in [person.grants.all()]
    ]
    return render(request, "admin/users.html", {"page": people, "rows": rows})


@page(Role.ADMIN, everywhere=True)
def edit_user(request: PageRequest, pk: int | None = None) -> HttpResponse:
    person = get_object_or_404(User, pk=pk) if pk else None
    form = UserForm(request.POST or None, person, request.user)
    if not form.is_valid():
        return render(request, "admin/user.html", {"form": form, "person": person})
    person, password = form.store()
    if password:
        return _show_password(request, person, password)
    messages.success(request, gettext("Saved."))
    return redirect("users")


@page(Role.ADMIN, everywhere=True)
@require_POST
def new_password(request: PageRequest, pk: int) -> HttpResponse:
    person = _another(request, pk)
    forget_failures(person.username)
    return _show_password(request, person, reset_password(person, by=request.user))


@page(Role.ADMIN, everywhere=True)
@require_POST
def switch_user(request: PageRequest, pk: int) -> HttpResponse:
    set_active(_another(request, pk), active="enable" in request.POST, by=request.user)
    return redirect("users")


def _another(request: PageRequest, pk: int) -> User:
    return get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=pk)


def _show_password(request: PageRequest, person: User, password: str) -> HttpResponse:
    title = gettext("The one-time password of %(name)s") % {"name": person}
    return render(request, "admin/secret.html", {"title": title, "secret": password, "back": "users"})
