"""Facts in force on which two sources differ."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from anchors.changes import ChangeSet
from anchors.models import GENERAL, Fact
from reviewapp.accounts.roles import Role
from reviewapp.curation.entries.applying import apply_and_tell
from reviewapp.curation.entries.tables import FACTS
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.paging import paged
from verification.factual import known


@page(Role.CURATOR)
def disputes(request: PageRequest) -> HttpResponse:
    facts = FACTS.rows(request.user)
    others = facts.filter(subject=OuterRef("subject"), attribute__iexact=OuterRef("attribute"))
    differing = others.exclude(source=OuterRef("source")).exclude(value=OuterRef("value"), unit=OuterRef("unit"))
    suspects = facts.filter(subject__in=facts.filter(Exists(differing)).values("subject")).order_by("subject", "pk")
    found = [dispute for _, same in groupby(suspects, attrgetter("subject")) for dispute in _among(list(same))]
    return render(request, "curation/disputes.html", {"page": paged(request, found, size=20)})


@page(Role.CURATOR)
@require_POST
def settle(request: PageRequest, pk: int) -> HttpResponse:
    kept = get_object_or_404(FACTS.rows(request.user), pk=pk)
    found = _among(list(FACTS.rows(request.user).filter(subject=kept.subject)))
    opposed = {fact for dispute in found if kept in dispute for fact in dispute}
    rivals = [fact for fact in opposed if known.disputes([known.known(side.record()) for side in (kept, fact)])]
    apply_and_tell(request, lambda: ChangeSet.diff(remove=rivals), _("Settled a dispute for %(fact)s") % {"fact": kept})
    return redirect("curation:disputes")


def _among(facts: Sequence[Fact]) -> list[tuple[Fact, ...]]:
    """Of one subject. Each domain sees its own facts together with the general ones."""
    domains = sorted({fact.domain_id for fact in facts})
    views = ([fact for fact in facts if fact.domain_id in (domain, GENERAL)] for domain in domains)
    return list(dict.fromkeys(dispute for view in views for dispute in _by_attribute(view)))


def _by_attribute(facts: Sequence[Fact]) -> Iterator[tuple[Fact, ...]]:
    for group in known.by_attribute(fact.record() for fact in facts):
        references = {side.fact.reference for side in known.disputes(known.in_force(group, timezone.localdate()))}
        if references:
            yield tuple(fact for fact in facts if fact.reference in references)
