from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from reviewapp.accounts.logins import WINDOW
from reviewapp.accounts.models import LoginFailure
from reviewapp.jobs.registry import every


@every(seconds=3600)
def forget_old_logins() -> None:
    LoginFailure.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    SessionStore.clear_expired()
