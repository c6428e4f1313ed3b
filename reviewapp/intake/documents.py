"""JSON that is safe to store and to check."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from rest_framework.exceptions import ParseError, ValidationError

from reviewapp.intake import limits

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def parse_json(raw: bytes | str) -> Any:
    try:
        parsed = json.loads(raw)
    except RecursionError:
        raise ParseError(f"The JSON is nested too deeply. {limits.DEPTH.message}") from None
    except UnicodeDecodeError as error:
        raise ParseError(f"The JSON is not valid UTF-8 at byte {error.start}.") from None
    except json.JSONDecodeError as error:
        raise ParseError(f"This is not valid JSON: {error.msg} (character {error.pos + 1}).") from None
    except ValueError:
        raise ParseError("The JSON holds a number with too many digits.") from None
    if not isinstance(parsed, dict | list):
        raise ParseError("The JSON must be an object.")
    return parsed


def check_text(text: str) -> None:
    if found := _UNSTORABLE.search(text):
        what = "a NUL character" if found[0] == "\x00" else f"a lone surrogate (U+{ord(found[0]):04X})"
        raise ValidationError(f"Holds {what} at position {found.start()}.", "unstorable")


def storable(text: str) -> str:
    """For text that must be checked although its sender cannot be asked to mend it. Offsets stay as they are."""
    return _UNSTORABLE.sub("\ufffd", text)


def size_of(value: Any, most: int) -> int:
    """Characters in any JSON value, counted only until they pass `most`. Refuses what cannot be stored."""
    total = 0
    for size in _sizes(value, depth=0):
        total += size
        if total > most:
            break
    return total


def _sizes(value: Any, depth: int) -> Iterator[int]:
    if isinstance(value, str):
        check_text(value)
        yield len(value) or 1
    elif isinstance(value, dict | list):
        if depth > limits.DEPTH.most:
            raise ValidationError(limits.DEPTH.message, "too_deep")
        yield 0 if value or not depth else 1
        for name in value if isinstance(value, dict) else ():
            yield from _sizes(name, depth)
        for item in value.values() if isinstance(value, dict) else value:
            yield from _sizes(item, depth + 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValidationError("Holds NaN or an infinite number.", "unstorable")
    else:
        yield len(str(value))
