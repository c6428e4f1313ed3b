"""A shop's price service, and the lookup that reads it."""

from reviewapp.lookups.models import Lookup, Mapping
from reviewapp.lookups.saving import save_lookup

PRICE = {"attribute": "price|价格", "value": "{price}", "unit": "USD"}


def connect(url, mappings=(PRICE,), **fields):
    """The timeout is generous, so that a busy machine fails no test."""
    usual = {"name": "prices", "domain_id": "technical", "pattern": r"KT-\d+", "source": "Price service"}
    lookup = Lookup(url=url, **usual | {"enabled": True, "timeout_ms": 10_000} | fields)
    lookup.full_clean()
    save_lookup(lookup, [Mapping(**mapping) for mapping in mappings], None)
    return lookup
