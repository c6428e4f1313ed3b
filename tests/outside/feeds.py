"""The sending side of a feed."""

import json
from datetime import UTC, datetime
from uuid import uuid4

from standardwebhooks import Webhook


def signed(secret, event, message_id=None, signed_at=None):
    """The body and its headers."""
    body, at = json.dumps({"timestamp": datetime.now(UTC).isoformat()} | event), signed_at or datetime.now(UTC)
    headers = {"webhook-id": message_id or uuid4().hex, "webhook-timestamp": str(int(at.timestamp()))}
    return body, headers | {"webhook-signature": Webhook(secret).sign(headers["webhook-id"], at, body)}


def price(number, value=49):
    return {"subject": f"KT-{number}", "attribute": "price", "value": value, "unit": "USD", "source": "Catalogue"}


def table(rows):
    return "\n".join(",".join(map(str, cells)) for cells in (price(0), *(row.values() for row in rows))).encode()
