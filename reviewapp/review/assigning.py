from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reviewapp.accounts.models import Actor, User
from reviewapp.accounts.roles import Role, roles_that_include
from reviewapp.audit.chain import record
from reviewapp.review.leasing import NotYours, lease
from reviewapp.review.models import Review
from reviewapp.submissions.models import Submission


def assignees(review: Review) -> QuerySet[User]:
    """Those who could decide the item."""
    roles = roles_that_include(Role.SENIOR if review.escalated else Role.REVIEWER)
    people = User.objects.filter(is_active=True, grants__role__in=roles, grants__domain__in=["", review.domain])
    return people.exclude(pk=review.first_reviewer_id or 0).distinct().order_by("username")


@transaction.atomic
def assign(review_id: UUID, actor: Actor, assignee: User | None) -> None:
    """A reviewer hands on an item that is theirs to decide. A senior may take one from whoever has it."""
    submission = Submission.objects.visible_to(actor, Role.REVIEWER).locked(review_id)
    review = submission.review if actor.has_role(Role.SENIOR, domain=submission.domain) else lease(review_id, actor)
    if assignee and not assignees(review).filter(pk=assignee.pk).exists():
        raise NotYours(_("That person cannot decide this item."))
    if not Review.objects.open().filter(pk=review_id).update(assigned_to=assignee, leased_to=None, leased_until=None):
        raise NotYours(_("This item is closed."))
    record(actor, "review.assigned", submission, domain=review.domain, details={"to": assignee and assignee.username})
