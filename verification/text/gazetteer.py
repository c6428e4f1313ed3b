"""The places that the language packs know, and the words that make a name an institution's."""

import re
from functools import cache

from verification.text.languages import LANGUAGES, alternation


def _entries(table: str) -> list[tuple[str, str]]:
    tables = (pack.get("names", table) or {} for pack in LANGUAGES)
    return [(kind, entry) for kinds in tables for kind, entries in kinds.items() for entry in entries]


@cache
def known_places() -> dict[str, tuple[str, str]]:
    """The kind and the main name of each place, by each of its names."""
    return {name: (kind, entry.split("|")[0]) for kind, entry in _entries("place") for name in entry.split("|")}


@cache
def head_kinds() -> dict[str, str]:
    return {head: kind for kind, head in _entries("institution")}


@cache
def place_names() -> re.Pattern[str]:
    return re.compile(alternation(known_places()))


@cache
def heads() -> re.Pattern[str]:
    return re.compile(alternation(head_kinds()))
