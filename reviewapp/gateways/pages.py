from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from anchors.models import Domain
from reviewapp.accounts.models import Key
from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.gateways.models import KeySettings, Upstream
from reviewapp.outbound.forms import ConnectionForm
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.paging import paged

_admin_page = page(Role.ADMIN, everywhere=True)


class UpstreamForm(ConnectionForm[Upstream]):
    domain = forms.ChoiceField(
        label=_("Domain"),
        required=False,
        choices=lambda: [("", _("Every domain")), *Domain.objects.values_list("name", "name")],
    )
    field_order = ["url", "new_secret", "forget_secret"]

    class Meta:
        model = Upstream
        fields = ["url", "domain", "seconds", "adds_facts", "asks_again"]


class KeySettingsForm(forms.ModelForm[KeySettings]):
    class Meta:
        model = KeySettings
        fields = ["rewrites", "deadline_ms", "user_passages"]
        widgets = {"rewrites": forms.RadioSelect}


@_admin_page
def overview(request: PageRequest) -> HttpResponse:
    context = {
        "base": request.build_absolute_uri("/").rstrip("/"),
        "upstreams": Upstream.objects.order_by("domain"),
        "page": paged(request, Key.objects.filter(revoked_at=None).order_by("name", "pk")),
    }
    return render(request, "gateways/overview.html", context)


@_admin_page
def edit_upstream(request: PageRequest, pk: int | None = None) -> HttpResponse:
    form = UpstreamForm(request.POST or None, instance=None if pk is None else get_object_or_404(Upstream, pk=pk))
    if not form.is_valid():
        return render(request, "gateways/upstream.html", {"form": form})
    with transaction.atomic():
        record(request.user, "upstream.saved", form.save(), details=form.audit_details())
    return _saved(request)


@_admin_page
@require_POST
@transaction.atomic
def delete_upstream(request: PageRequest, pk: int) -> HttpResponse:
    upstream = get_object_or_404(Upstream, pk=pk)
    record(request.user, "upstream.deleted", upstream, details={"server": str(upstream)})
    upstream.delete()
    return redirect("gateways")


@_admin_page
def edit_key(request: PageRequest, pk: int) -> HttpResponse:
    key = get_object_or_404(Key, pk=pk)
    form = KeySettingsForm(request.POST or None, instance=KeySettings.of(key))
    if not form.is_valid():
        return render(request, "gateways/key.html", {"form": form, "key": key})
    with transaction.atomic():
        form.save()
        record(request.user, "key.gateways_changed", key, details=form.cleaned_data)
    return _saved(request)


def _saved(request: PageRequest) -> HttpResponse:
    messages.success(request, gettext("Saved. It applies from the next answer on."))
    return redirect("gateways")
