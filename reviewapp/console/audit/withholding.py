"""A second reviewer decides blind, even one who can also read the audit chain."""

from django.db.models import Case, CharField, Expression, F, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Concat, Replace

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.audit.models import Entry
from reviewapp.review.models import Review


def entries_for(user: User) -> QuerySet[Entry]:
    """Each has a `shown_body`, which is None for a first decision on an item that this person might yet decide."""
    awaited = Review.objects.visible_to(user, Role.REVIEWER).open().filter(first_reviewer__isnull=False)
    targets = awaited.exclude(first_reviewer=user).values_list(
        _undashed(Concat(Value("submission:"), Cast("pk", CharField())))
    )
    first = Q(action="review.decided", body__contains='"final": false', undashed_target__in=targets)
    entries = within_scope(Entry.objects.alias(undashed_target=_undashed(F("target"))), user, Role.AUDITOR)
    return entries.annotate(shown_body=Case(When(first, then=None), default="body", output_field=TextField()))


def _undashed(name: Expression | F) -> Replace:
    """SQLite spells a UUID without its dashes, and PostgreSQL with them."""
    return Replace(name, Value("-"))
