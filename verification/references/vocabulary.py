"""The packs' `citations` and `titles` lists, in all languages at once: an English answer may quote Chinese law."""

import re
from functools import cache

from verification.text.languages import every_pattern

_LOOK_BACK = 30


def words(key: str, topic: str = "citations") -> re.Pattern[str]:
    return every_pattern(topic, key)


@cache
def _ending(key: str, topic: str) -> re.Pattern[str]:
    return re.compile(f"{words(key, topic).pattern}(?: ?the)? ?$", re.IGNORECASE)


def word_before(text: str, place: int, key: str, topic: str = "citations") -> re.Match[str] | None:
    """One of a list's words, if it stands just before this place."""
    return _ending(key, topic).search(text, max(0, place - _LOOK_BACK), place)
