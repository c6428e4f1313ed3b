from collections.abc import Sequence
from uuid import UUID

from reviewapp.lookups.models import Cached
from reviewapp.submissions.erasing import on_erase
from reviewapp.submissions.models import SubmissionText


@on_erase
def forget_customers(submissions: Sequence[UUID]) -> None:
    customers = SubmissionText.objects.filter(pk__in=submissions).exclude(user_id="").values("user_id")
    Cached.objects.filter(user_id__in=customers).delete()
