from django.db import transaction

from anchors.changes import ChangeSet
from anchors.models import BUILT_IN_DOMAINS, Domain, Head, Rule
from verification.knowledge.rules import shipped_rules


@transaction.atomic
def install_defaults() -> None:
    """Give a new database its domains and rules. From then on they are the curators' to change."""
    _, is_new = Head.objects.get_or_create(pk=Head.ONLY)
    if is_new:
        Domain.objects.bulk_create([Domain(name=name) for name in BUILT_IN_DOMAINS], ignore_conflicts=True)
        ChangeSet.diff(map(Rule.from_record, shipped_rules())).apply(None, "Shipped with Anchorwatch")
