"""Every change to knowledge, whoever made it and however."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from anchors.changes import ChangeSet
from anchors.models import ENTRY_MODELS, Domain, Revision
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.curation.entries.applying import apply_and_tell
from reviewapp.curation.entries.versions import versions_of
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.paging import paged

_MOST_ROWS = 200


def _revisions(user: User) -> QuerySet[Revision]:
    """Those wholly within the curator's domains, as a revision's reason and counts speak of all that it touched."""
    revisions = Revision.objects.filter(number__isnull=False)
    for domain in Domain.objects.values_list("name", flat=True):
        if not user.has_role(Role.CURATOR, domain=domain):
            revisions = revisions.exclude(domains__icontains=f'"{domain}"')
    return revisions


@page(Role.CURATOR)
def history(request: PageRequest) -> HttpResponse:
    return render(
        request, "curation/history.html", {"page": paged(request, _revisions(request.user).order_by("-number"))}
    )


@page(Role.CURATOR)
def revision(request: PageRequest, number: int) -> HttpResponse:
    found = get_object_or_404(_revisions(request.user), number=number)
    if request.method == "POST":
        apply_and_tell(request, lambda: ChangeSet.revert(found), _("Undid change %(number)s") % {"number": number})
        return redirect("curation:history")
    versions = [v for model in ENTRY_MODELS for v in versions_of(model.history.filter(revision=found), _MOST_ROWS)]
    total = sum(count for actions in found.counts.values() for count in actions.values())
    return render(request, "curation/revision.html", {"revision": found, "versions": versions, "total": total})
