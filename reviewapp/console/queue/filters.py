from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role, roles_that_include
from reviewapp.console.searching import search_field
from reviewapp.pages.filtering import DomainFilters, choice
from reviewapp.pages.vocabulary import choices_of
from reviewapp.review.models import Review, ReviewQuerySet
from verification.findings import Kind
from verification.policy import Risk

_STATES = [
    ("held", _("Held")),
    ("escalated", _("Escalated")),
    ("second", _("Second review")),
    ("overdue", _("Overdue")),
    (Review.State.OVERFLOW.value, Review.State.OVERFLOW.label),
    (Review.State.CLOSED.value, Review.State.CLOSED.label),
]
_AGES = [
    ("-1", _("Under an hour")),
    ("-24", _("Under a day")),
    ("1", _("Over an hour")),
    ("24", _("Over a day")),
    ("168", _("Over a week")),
]


def open_states() -> dict[str, Q]:
    """Parts of the open queue."""
    return {
        "held": Q(urgency=0),
        "escalated": Q(escalated=True),
        "second": Q(first_reviewer__isnull=False),
        "overdue": Q(due_at__lt=timezone.now()),
    }


class QueueFilters(DomainFilters):
    roles = (Role.REVIEWER,)
    q = search_field()
    state = choice(_("State"), _STATES, blank=Review.State.OPEN.label)
    domain = choice(_("Domain"))
    risk = choice(_("Risk"), choices_of(Risk))
    kind = choice(_("Error kind"), choices_of(Kind))
    assignee = choice(_("Assignee"))
    age = choice(_("Age"), _AGES)

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data, user)
        colleagues = User.objects.filter(
            grants__role__in=roles_that_include(Role.REVIEWER), grants__domain__in=["", *dict(self.domains)]
        )
        people = colleagues.exclude(pk=user.pk).distinct().order_by("username").values_list("pk", "username")
        self.offer("assignee", [("me", _("Me")), ("nobody", _("Nobody")), *((str(pk), name) for pk, name in people)])

    @property
    def lists_open_items(self) -> bool:
        return self.given.get("state") not in Review.State.values

    def reviews(self) -> ReviewQuerySet:
        visible = Review.objects.visible_to(self.user, Role.REVIEWER)
        if not self.is_valid():
            return visible.none()
        found = visible.filter(self._state(), self._assignee(), self._age(), **self.exact("domain", "risk", "kind"))
        return found.mentioning(words) if (words := self.given.get("q")) else found

    def _state(self) -> Q:
        state = self.cleaned_data["state"]
        return Q(state=Review.State.OPEN) & open_states().get(state, Q()) if self.lists_open_items else Q(state=state)

    def _assignee(self) -> Q:
        who = self.given.get("assignee")
        return Q(assigned_to={"me": self.user.pk, "nobody": None}.get(who, who)) if who else Q()

    def _age(self) -> Q:
        if not (hours := int(self.given.get("age", 0))):
            return Q()
        moment = timezone.now() - timedelta(hours=abs(hours))
        return Q(opened_at__lt=moment) if hours > 0 else Q(opened_at__gte=moment)
