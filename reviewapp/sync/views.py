from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from anchors.changes import Conflict
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.audit.chain import record
from reviewapp.outbound.forms import ConnectionForm
from reviewapp.outbound.secrets import Secret, new_signing_secret
from reviewapp.pages.access import PageRequest, may_open, page
from reviewapp.pages.paging import paged
from reviewapp.sync.applying import decline, settle
from reviewapp.sync.jobs import compare
from reviewapp.sync.models import Arrival, Feed


class FeedForm(ConnectionForm[Feed]):
    field_order = ["name", "domain", "url", "new_secret", "forget_secret"]

    class Meta:
        model = Feed
        fields = ["name", "domain", "url", "enabled"]


def _arrivals(user: User) -> QuerySet[Arrival]:
    arrivals = Arrival.objects.select_related("feed").defer("rows", "deleted")
    return within_scope(arrivals, user, Role.CURATOR, path="feed__domain")


@page(Role.CURATOR)
def feeds(request: PageRequest) -> HttpResponse:
    arrivals = _arrivals(request.user).order_by("-pk")
    context = {
        "feeds": within_scope(Feed.objects.all(), request.user, Role.CURATOR),
        "held": arrivals.filter(state=Arrival.State.HELD)[:20],
        "page": paged(request, arrivals),
        "connects": may_open(request.user, (Role.ADMIN,), everywhere=True),
    }
    return render(request, "sync/feeds.html", context)


@page(Role.ADMIN, everywhere=True)
@transaction.atomic
def edit(request: PageRequest, pk: int | None = None) -> HttpResponse:
    feed = get_object_or_404(Feed.objects.select_for_update(), pk=pk) if pk else Feed()
    if pk and "remove" in request.POST:
        for arrival in feed.arrivals.filter(state=Arrival.State.HELD):
            decline(arrival, request.user)
        record(request.user, "feed.removed", feed, domain=feed.domain_id, details={"name": feed.name})
        feed.delete()
        return redirect("feeds")
    form = FeedForm(request.POST or None, instance=feed)
    form.fields["domain"].disabled = bool(pk)  # It is part of the key of every row that the feed owns.
    form.fields["new_secret"].label = _("Bearer token for its files")
    if not form.is_valid():
        return render(request, "sync/feed.html", {"form": form, "pk": pk})
    secret = new_signing_secret() if not pk or "rotate" in request.POST else ""
    feed.signing_secret = Secret.of(secret) or feed.signing_secret
    details = form.audit_details() | {"new_signing_secret": bool(secret)}
    record(request.user, "feed.saved", form.save(), domain=feed.domain_id, details=details)
    if not secret:
        return redirect("feeds")
    title = _("The signing secret of “%(name)s”") % {"name": feed.name}
    return render(request, "admin/secret.html", {"title": title, "secret": secret, "back": "feeds"})


@page(Role.CURATOR)
@require_POST
def compare_now(request: PageRequest, pk: int) -> HttpResponse:
    feed = get_object_or_404(within_scope(Feed.objects.filter(enabled=True), request.user, Role.CURATOR), pk=pk)
    if not feed.has_table:
        return redirect("feeds")
    return redirect("arrival", compare(feed, f"comparison.{timezone.localtime():%Y-%m-%dT%H:%M:%S}").pk)


@page(Role.CURATOR)
def arrival(request: PageRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(_arrivals(request.user), pk=pk)
    if request.method == "POST":
        _decide(request, found)
        return redirect("arrival", pk)
    affected = within_scope(found.affected.select_related("submission"), request.user, path="submission__domain")
    listed = paged(request, affected.order_by("-submission__state", "-submission__created_at"))
    return render(request, "sync/arrival.html", {"arrival": found, "report": found.report, "page": listed})


def _decide(request: PageRequest, held: Arrival) -> None:
    try:
        if "apply" in request.POST:
            settle(held.pk, request.user)
        elif "decline" in request.POST:
            decline(held, request.user)
    except Conflict:
        messages.error(request, _("Other changes kept coming first. Try again."))
