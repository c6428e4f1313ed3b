from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db.models import Q

from reviewapp.accounts.keys import create_key, revoke_key
from reviewapp.accounts.management.names import user_named
from reviewapp.accounts.models import Key
from reviewapp.management.base import ProductCommand, known_domains, positive


class Command(ProductCommand):
    help = "Manage API keys."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="create a key, and print it last")
        create.add_argument("name")
        create.add_argument("--user", help="act as this person (default: only submit, and read what it sent)")
        create.add_argument("--domain", nargs="+", action="extend", default=[], help="(default: every domain)")
        create.add_argument("--rate", type=positive, help="requests a minute (default: ANCHORWATCH_KEY_RATE)")
        actions.add_parser("revoke", help="stop a key at once").add_argument("name", help="its name or prefix")
        actions.add_parser("list", help="list the keys in use")

    def handle(self, *, action: str, name: str = "", **options: Any) -> None:
        in_use = Key.objects.filter(revoked_at=None).select_related("user").order_by("pk")
        if action == "create":
            user = user_named(options["user"]) if options["user"] is not None else None
            _, secret = create_key(name, user, known_domains(options["domain"]), options["rate"])
            self.stdout.write(f"Created {name}. The key is shown only now:\n{secret}")
        elif action == "list":
            for key in in_use:
                self.stdout.write(f"{key.prefix}\t{key}\t{key.user or '-'}\t{', '.join(key.domains) or 'every domain'}")
        else:
            matches = list(in_use.filter(Q(name=name) | Q(prefix=name)))
            if len(matches) != 1:
                raise CommandError(f"{len(matches)} keys in use match {name!r}. Give a prefix from `key list`.")
            revoke_key(matches[0])
            self.stdout.write(f"Revoked {matches[0].prefix}.")
