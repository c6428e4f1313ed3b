"""From a source's reply to rows of facts. No rows means that it has no such record; an outage raises CallFailed."""

from collections.abc import Iterator
from datetime import date
from typing import Any, TypedDict

import re2

from anchors.models.entry import split_list
from reviewapp.lookups.models import Lookup, Mapping
from reviewapp.lookups.templating import fill, search
from reviewapp.lookups.triggers import Need
from reviewapp.outbound.replies import CallFailed, Cause, Reply
from verification.knowledge.names import name_key

_MOST_ROWS = 500


class Row(TypedDict):
    attribute: str
    aliases: list[str]
    value: str
    unit: str
    condition: str
    source: str
    updated: str | None


def rows_of(reply: Reply, need: Need) -> list[Row]:
    lookup = need.lookup
    if _says_no_record(reply, lookup):
        return []
    reply.require_ok()
    try:
        records = search(lookup.records or "@", reply.json())
        records = records if isinstance(records, list) else [records]
        if records and not any(fill(mapping.value, record) for record in records for mapping in lookup.mappings):
            raise ValueError("it has none of the fields, as with an error sent with status 200")
        rows = [row for record in records if _counts(record, need) for row in _rows(record, lookup)]
    except ValueError, RecursionError:
        raise CallFailed(Cause.MALFORMED) from None
    if len(rows) > _MOST_ROWS:
        raise CallFailed(Cause.TOO_LARGE)
    return rows


def _says_no_record(reply: Reply, lookup: Lookup) -> bool:
    """A 404 that is not JSON comes from a proxy or a wrong address as often as from the source."""
    if not (reply.status == 404 or (reply.ok and lookup.not_found)):
        return False
    try:
        body = reply.json()
        return bool(search(lookup.not_found, body)) if lookup.not_found else True
    except CallFailed, ValueError:
        return False


def _counts(record: Any, need: Need) -> bool:
    lookup = need.lookup
    if lookup.owner and str(search(lookup.owner, record)) != need.user_id:
        return False
    names = search(lookup.names, record) if lookup.names else need.name
    return name_key(need.name) in [name_key(str(name)) for name in (names if isinstance(names, list) else [names])]


def _rows(record: Any, lookup: Lookup) -> Iterator[Row]:
    source, updated = fill(lookup.source, record) or lookup.name, _day(fill(lookup.updated, record))
    for mapping in lookup.mappings:
        attribute, *aliases = split_list(mapping.attribute) or [mapping.attribute]
        unit, condition = fill(mapping.unit, record), fill(mapping.condition, record)
        if unit is not None and condition is not None:  # Without them the value would mean something else.
            for value in _values(mapping, record):
                yield Row(
                    attribute=attribute,
                    aliases=aliases,
                    value=value,
                    unit=unit,
                    condition=condition,
                    source=source,
                    updated=updated,
                )


def _values(mapping: Mapping, record: Any) -> list[str]:
    text = fill(mapping.value, record) or ""
    found = (
        [(*match.groups(), match[0])[0] for match in re2.finditer(mapping.extract, text)] if mapping.extract else [text]
    )
    return list(dict.fromkeys(filter(None, found)))


def _day(written: str | None) -> str | None:
    try:
        return date.fromisoformat((written or "")[:10]).isoformat()
    except ValueError:
        return None
