from django import forms
from django.conf import settings
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.keys import create_key, revoke_key
from reviewapp.accounts.models import Key, User
from reviewapp.accounts.roles import Role
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.forms import DomainsField
from reviewapp.pages.paging import paged


class KeyForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=150)
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label=_("Acts as"),
        required=False,
        empty_label=_("Nobody"),
        help_text=_("A chatbot's key acts as nobody: it can only submit answers, and read those that it sent."),
    )
    rate = forms.IntegerField(
        label=_("Requests a minute"),
        required=False,
        min_value=1,
        max_value=10**9,
        widget=forms.NumberInput({"placeholder": settings.KEY_RATE}),
    )
    domains = DomainsField()


@page(Role.ADMIN, everywhere=True)
def keys(request: PageRequest) -> HttpResponse:
    form = KeyForm(request.POST or None)
    if form.is_valid():
        key, secret = create_key(**form.cleaned_data, by=request.user)
        title = gettext("The key “%(name)s”") % {"name": key.name}
        return render(request, "admin/secret.html", {"title": title, "secret": secret, "back": "keys"})
    listed = Key.objects.select_related("user").order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    context = {"form": form, "page": paged(request, listed), "default_rate": settings.KEY_RATE}
    return render(request, "admin/keys.html", context)


@page(Role.ADMIN, everywhere=True)
@require_POST
def revoke(request: PageRequest, pk: int) -> HttpResponse:
    revoke_key(get_object_or_404(Key, pk=pk), by=request.user)
    return redirect("keys")
