from django.contrib import messages
from django.db import transaction
from django.db.models import Max, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.audit.chain import record
from reviewapp.freshness.jobs import check_freshness
from reviewapp.freshness.models import Night, Notice
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.paging import paged


@page(Role.CURATOR)
def freshness(request: PageRequest) -> HttpResponse:
    notices = within_scope(Notice.objects.filter(dismissed=False), request.user, Role.CURATOR)
    if request.method != "POST":
        last = Night.objects.aggregate(last=Max("finished_at"))["last"]
        return render(
            request, "freshness/notices.html", {"page": paged(request, notices.order_by("-pk")), "last": last}
        )
    if "check" in request.POST:
        check_freshness.enqueue_alone(tells=False)
        messages.success(request, _("The check has started. Reload this page in a moment."))
    else:
        _dismiss(request, notices.filter(key__in=request.POST.get("dismiss", "").replace("\x00", "").split()[:100]))
    return redirect("freshness")


@transaction.atomic
def _dismiss(request: PageRequest, chosen: QuerySet[Notice]) -> None:
    for notice in chosen:
        details = {"reference": notice.reference, "cause": notice.cause}
        record(request.user, "freshness.dismissed", notice, domain=notice.domain, details=details)
    chosen.update(dismissed=True)
