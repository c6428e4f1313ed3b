from collections.abc import Mapping as Details
from collections.abc import Sequence

from reviewapp.accounts.models import User
from reviewapp.audit.chain import record
from reviewapp.lookups.models import Cached, Lookup, Mapping
from reviewapp.outbound.configured import Announcement


def save_lookup(
    lookup: Lookup, mappings: Sequence[Mapping], user: User | None, details: Details[str, object] | None = None
) -> None:
    """What was cached goes, since it was read by the old settings."""
    action = "changed" if lookup.pk else "added"

    def save(_revision: object) -> None:
        lookup.version += 1
        lookup.save()
        lookup.mapping_set.all().delete()
        for mapping in mappings:
            mapping.pk, mapping.lookup = None, lookup
        Mapping.objects.bulk_create(mappings)
        Cached.objects.filter(lookup=lookup).delete()
        record(user, f"lookup.{action}", lookup, domain=lookup.domain_id, details=details)

    Announcement(noun="lookup", action=action).apply(user, lookup.name, then=save)
    lookup.guard.reset()


def remove_lookup(lookup: Lookup, user: User) -> None:
    def remove(_revision: object) -> None:
        record(user, "lookup.removed", lookup, domain=lookup.domain_id, details={"name": lookup.name})
        lookup.delete()

    Announcement(noun="lookup", action="removed").apply(user, lookup.name, then=remove)
