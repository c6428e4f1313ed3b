"""Records to plain JSON values and back, with types checked on the way in."""

from dataclasses import fields
from typing import Any

import msgspec

from verification.knowledge.conditions import Condition


def to_plain(record: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(record, enc_hook=lambda condition: condition.tree))


def from_plain[T](kind: type[T], data: Any) -> T:
    """Raises ValueError, naming the field and the cause."""
    try:
        return msgspec.convert(data, kind, dec_hook=lambda _, tree: Condition(tree))
    except msgspec.ValidationError as error:
        raise ValueError(str(error).replace("`$.", "`")) from None


def refuse_unknown_keys(kind: Any, data: Any) -> None:
    """For what people write: a mistyped key must not pass as a setting left at its default."""
    if isinstance(data, dict) and (unknown := data.keys() - {field.name for field in fields(kind)}):
        raise ValueError(f"unknown key {sorted(unknown)[0]!r}")
