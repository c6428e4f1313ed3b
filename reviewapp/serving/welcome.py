"""What `serve` prints once it is ready."""

from django.conf import settings

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.users import create_user, reset_password

FIRST_ADMIN = "first-admin"


def welcome(url: str) -> str:
    lines = [f"Anchorwatch is running at {settings.PUBLIC_URL or url}", f"Data:      {settings.DATA_DIR}"]
    return "\n".join([*lines, *_login()])


def _login() -> list[str]:
    admins = User.objects.filter(grants__role=Role.ADMIN, is_active=True)
    first = User.objects.filter(username=FIRST_ADMIN).first()
    if settings.DATABASE_URL:  # In production, what is printed here ends up in a log store.
        return [] if admins.exists() else ["Make a login with `anchorwatch user create NAME --role admin`."]
    if first is None and not admins.exists():
        password = create_user(FIRST_ADMIN, [Role.ADMIN])[1]
    elif first and first.is_active and first.last_login is None and first.must_change_password:
        password = reset_password(first)
    else:
        return ["A lost password is replaced by `anchorwatch user reset-password NAME`."]
    return [f"Username:  {FIRST_ADMIN}", f"Password:  {password}"]
