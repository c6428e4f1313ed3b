from collections.abc import Sequence
from uuid import UUID

from reviewapp.gateways.models import Prompt
from reviewapp.submissions.erasing import on_erase
from reviewapp.submissions.models import SubmissionText


@on_erase
def forget_users_prompts(submissions: Sequence[UUID]) -> None:
    users = SubmissionText.objects.filter(pk__in=submissions).exclude(user_id="").values("user_id")
    Prompt.objects.filter(user_id__in=users).delete()
