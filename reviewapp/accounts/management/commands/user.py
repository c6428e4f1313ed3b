from typing import Any

from django.core.management.base import CommandParser

from reviewapp.accounts.logins import forget_failures
from reviewapp.accounts.management.names import user_named
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.users import create_user, reset_password, set_active
from reviewapp.management.base import ProductCommand, known_domains


class Command(ProductCommand):
    help = "Manage the people who log in."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="create a user, and print a one-time password last")
        create.add_argument("name")
        create.add_argument("--role", choices=Role.values, nargs="+", action="extend", required=True)
        create.add_argument("--domain", nargs="+", action="extend", default=[], help="(default: every domain)")
        actions.add_parser("reset-password", help="print a new one-time password").add_argument("name")
        actions.add_parser("disable", help="end a user's logins and keys").add_argument("name")
        actions.add_parser("enable", help="undo `disable`").add_argument("name")
        actions.add_parser("list", help="list users and their roles")

    def handle(self, *, action: str, name: str = "", **options: Any) -> None:
        if action == "create":
            _, password = create_user(name, map(Role, options["role"]), known_domains(options["domain"]))
            self.stdout.write(f"Created {name}. The one-time password is:\n{password}")
        elif action == "reset-password":
            self.stdout.write(f"The one-time password of {name} is:\n{reset_password(user_named(name))}")
            forget_failures(name)
        elif action == "list":
            for user in User.objects.prefetch_related("grants").order_by("username"):
                roles = ", ".join(f"{role} in {domain or 'every domain'}" for role, domain in user.granted)
                self.stdout.write(f"{user.username}\t{roles if user.is_active else 'disabled'}")
        else:
            set_active(user_named(name), active=action == "enable")
            self.stdout.write(f"{name} is {action}d.")
