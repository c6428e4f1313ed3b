"""A language is a folder beside this file, with one TOML file a topic."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
UNDETERMINED = "und"
LETTER = "A-Za-zÀ-ÖØ-öø-ÿ"  # For a character class. `\w` would take in Chinese, which has no gaps between words.
_IS_LETTER = re.compile(f"[{LETTER}]").match


def alternation(entries: Iterable[str]) -> str:
    """A pattern for any of these words, the longest first. A spelled word matches only whole.

    An entry that starts with `re:` is a pattern already, and is tried before the words.
    """
    entries = sorted(set(entries), key=lambda entry: (-len(entry), entry))
    patterns = [entry[3:] for entry in entries if entry.startswith("re:")]
    words = [entry for entry in entries if not entry.startswith("re:")]
    if spelled := [word for word in words if _IS_LETTER(word)]:
        patterns.append(f"(?<![{LETTER}]){_trie(spelled)}")
    if others := [word for word in words if not _IS_LETTER(word)]:
        patterns.append(_trie(others))
    return f"(?:{'|'.join(patterns)})" if patterns else "(?!)"


def _trie(words: list[str], last: str = "") -> str:
    """Words that start alike share a branch, so `re` tries one for each character rather than one for each word."""
    rests: dict[str, list[str]] = {}
    for word in words:
        if word:
            rests.setdefault(word[0], []).append(word[1:])
    branches = [re.escape(first) + _trie(rest, first) for first, rest in rests.items()]
    if "" in words:
        branches.append(f"(?![{LETTER}])" if _IS_LETTER(last) else "")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


@cache
def _topic(code: str, topic: str) -> dict[str, Any]:
    path = _FOLDER / code / f"{topic}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


@cache
def _pattern(codes: tuple[str, ...], topic: str, key: str) -> re.Pattern[str]:
    return re.compile(alternation(word for code in codes for word in Language(code).words(topic, key)), re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Language:
    code: str

    @property
    def rewritable(self) -> bool:
        """An answer in a language with no pack is checked, but never rewritten."""
        return self.code != UNDETERMINED

    def topic(self, topic: str) -> dict[str, Any]:
        """The whole of `<code>/<topic>.toml`, or nothing if this language lacks it."""
        return _topic(self.code, topic)

    def get(self, topic: str, key: str) -> Any:
        """The entry at a dotted key, or None."""
        found: Any = self.topic(topic)
        for part in key.split("."):
            found = found.get(part) if found else None
        return found

    def words(self, topic: str, key: str) -> list[str]:
        return list(self.get(topic, key) or ())

    def pattern(self, topic: str, key: str) -> re.Pattern[str]:
        """Matches any word of a list, in any letter case."""
        return _pattern((self.code,), topic, key)

    def message(self, topic: str, key: str, /, **fields: object) -> str:
        """A template, filled in. English stands in where this language has none."""
        return str(self.get(topic, key) or Language("en").get(topic, key)).format(**fields)


LANGUAGES = tuple(Language(path.parent.name) for path in sorted(_FOLDER.glob("*/numbers.toml")))
_CODES = tuple(pack.code for pack in LANGUAGES)


def language(code: str) -> Language:
    return Language(code if code in _CODES else UNDETERMINED)


def every_word(topic: str, key: str) -> list[str]:
    return [word for pack in LANGUAGES for word in pack.words(topic, key)]


def every_pattern(topic: str, key: str) -> re.Pattern[str]:
    """Matches a list's words in every language at once."""
    return _pattern(_CODES, topic, key)
