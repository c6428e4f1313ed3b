from django.core.management.base import CommandError

from reviewapp.accounts.models import User


def user_named(name: str) -> User:
    try:
        return User.objects.get(username=name)
    except User.DoesNotExist:
        raise CommandError(f"There is no user {name!r}. `anchorwatch user list` shows those there are.") from None
