from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.models import Key
from reviewapp.accounts.roles import Role
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.filtering import FilterForm, choice
from reviewapp.pages.forms import DomainsField
from reviewapp.pages.paging import paged
from reviewapp.webhooks import endpoints
from reviewapp.webhooks.models import Delivery, Endpoint, Event

_admin_page = page(Role.ADMIN, everywhere=True)


class EndpointForm(forms.ModelForm[Endpoint]):
    events = forms.MultipleChoiceField(label=_("Events"), choices=Event.choices, widget=forms.CheckboxSelectMultiple)
    domains = DomainsField()
    key = forms.ModelChoiceField(
        Key.objects.order_by("name"), label=_("Only answers sent with"), required=False, empty_label=_("Any key")
    )

    class Meta:
        model = Endpoint
        fields = ["name", "url", "key", "events", "domains", "enabled"]


class LogFilter(FilterForm):
    state = choice(_("State"), Delivery.State.choices)
    event = choice(_("Event"), Event.choices)


@_admin_page
def listing(request: PageRequest) -> HttpResponse:
    listed = [(endpoint, _undelivered(endpoint)) for endpoint in Endpoint.objects.order_by("name")]
    return render(request, "webhooks/endpoints.html", {"listed": listed})


@_admin_page
def edit(request: PageRequest, pk: int | None = None) -> HttpResponse:
    usual = [event for event in Event if event is not Event.CHECK_FINISHED]
    endpoint = Endpoint(events=usual) if pk is None else get_object_or_404(Endpoint, pk=pk)
    form = EndpointForm(request.POST or None, instance=endpoint)
    if not form.is_valid():
        return render(request, "webhooks/edit.html", {"form": form, "endpoint": endpoint})
    if secret := endpoints.save_endpoint(endpoint, request.user):
        return _show_secret(request, endpoint, secret)
    return redirect("webhook", endpoint.pk)


@_admin_page
def log(request: PageRequest, pk: int) -> HttpResponse:
    endpoint, form = get_object_or_404(Endpoint, pk=pk), LogFilter(request.GET)
    rows = endpoint.deliveries.filter(**form.given) if form.is_valid() else endpoint.deliveries.none()
    found = paged(request, rows.order_by("-created_at").prefetch_related("attempts"))
    context = {"endpoint": endpoint, "form": form, "page": found, "counts": _undelivered(endpoint)}
    return render(request, "webhooks/log.html", context)


@_admin_page
@require_POST
def resend(request: PageRequest, pk: int, id: UUID | None = None) -> HttpResponse:
    """One delivery, or else all that have not arrived."""
    endpoint = get_object_or_404(Endpoint, pk=pk)
    chosen = endpoint.deliveries.filter(pk=id) if id else endpoint.deliveries.exclude(state=Delivery.State.DELIVERED)
    count = endpoints.resend(endpoint, chosen, request.user)
    words = ngettext("%(n)d delivery will be sent again.", "%(n)d deliveries will be sent again.", count)
    messages.success(request, words % {"n": count})
    return redirect("webhook", pk)


@_admin_page
@require_POST
def send_test(request: PageRequest, pk: int) -> HttpResponse:
    endpoints.send_test(get_object_or_404(Endpoint, pk=pk))
    return redirect("webhook", pk)


@_admin_page
@require_POST
def rotate(request: PageRequest, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=pk)
    return _show_secret(request, endpoint, endpoints.rotate_secret(endpoint, request.user))


@_admin_page
@require_POST
def delete(request: PageRequest, pk: int) -> HttpResponse:
    endpoints.delete_endpoint(get_object_or_404(Endpoint, pk=pk), request.user)
    return redirect("webhooks")


def _undelivered(endpoint: Endpoint) -> dict[str, Any]:
    rows = endpoint.deliveries.filter(state__in=[Delivery.State.PENDING, Delivery.State.FAILED])
    return dict(rows.values_list("state").annotate(Count("state")))


def _show_secret(request: PageRequest, endpoint: Endpoint, secret: str) -> HttpResponse:
    title = gettext("The signing secret of “%(name)s”") % {"name": endpoint.name}
    return render(request, "admin/secret.html", {"title": title, "secret": secret, "back": "webhooks"})
