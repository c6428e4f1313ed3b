"""Whom or where an answer is for: a child, a pregnant patient, a region."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from verification.knowledge.names import name_key
from verification.text.languages import LANGUAGES, every_pattern

_TAKEN_FOR_GRANTED = "adult"


class Circumstance(NamedTuple):
    group: str
    name: str


@cache
def _patterns() -> dict[Circumstance, re.Pattern[str]]:
    tables = (pack.get("learning", "circumstances") or {} for pack in LANGUAGES)
    known = (Circumstance(group, name) for table in tables for group, names in table.items() for name in names)
    return {one: every_pattern("learning", f"circumstances.{one.group}.{one.name}") for one in known}


@lru_cache(maxsize=1024)
def circumstances(text: str) -> dict[Circumstance, str]:
    """Each with the words that name it."""
    found = {one: match[0] for one, pattern in _patterns().items() if (match := pattern.search(text))}
    places = every_pattern("learning", "places.names").findall(text)
    return found | {Circumstance("region", place.lower()): place for place in places}


def condition_in(text: str) -> str:
    """In general terms, so that "my 7-year-old" is kept as "child"."""
    found = circumstances(text)
    named = (_general(one, words) for one, words in found.items() if one.name != _TAKEN_FOR_GRANTED)
    return " | ".join(named)


def _general(one: Circumstance, words: str) -> str:
    if one.group == "region":
        return words
    key = f"circumstances.{one.group}.{one.name}"
    return next(pack for pack in LANGUAGES if pack.pattern("learning", key).search(words)).words("learning", key)[0]


def applies(condition: str, own_words: str, sentence: str, everything: str) -> bool:
    """The answer meets every part of the condition, and its sentence is not about some other special case."""
    for part in filter(None, map(str.strip, condition.split("|"))):
        wanted = circumstances(part).keys()
        if not (wanted <= circumstances(everything).keys() if wanted else name_key(part) in name_key(everything)):
            return False
    known = circumstances(f"{condition}\n{own_words}").keys()
    return all(one in known or one.name == _TAKEN_FOR_GRANTED for one in circumstances(sentence))
