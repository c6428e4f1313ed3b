"""The works of a library, under every name that an answer may give them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache, cached_property, lru_cache

from verification.knowledge.dictionary import Dictionary
from verification.knowledge.library import Work
from verification.knowledge.records import Term
from verification.text.languages import LANGUAGES, every_pattern
from verification.text.normalise import fold

_EDITION = re.compile(
    r"\([^()]*(?:\d{4}|修正|修订|最新|现行)[^()]*\)$|^\d{4}年?版?|,? ?(?:of )?\d{4}年?(?:版|修订|修正)?$"
)
_SHORTEST_SUBJECT = 2

Versions = Sequence[Work]  # Of one work, the oldest first.


def plain_title(title: str) -> str:
    """Without the words that people leave out, or an edition."""
    return _EDITION.sub("", every_pattern("titles", "optional").sub("", fold(title)).strip()).strip()


@lru_cache(maxsize=50_000)
def title_key(title: str) -> str:
    return re.sub(r"[\W_]", "", plain_title(title).lower())


def is_title(name: str) -> bool:
    """Whether it ends as titles do, or is an abbreviation."""
    endings = every_pattern("titles", "kinds").finditer(name := plain_title(name))
    return any(ending.start() and ending.end() == len(name) for ending in endings) or bool(
        re.fullmatch("[A-Z]{3,8}", name)
    )


def _short_key(key: str) -> str:
    return every_pattern("titles", "droppable").sub("", key)


@cache
def _known_names() -> dict[str, list[str]]:
    tables = (pack.get("titles", "other_names") or {} for pack in LANGUAGES)
    return {title_key(title): names for table in tables for title, names in table.items()}


@cache
def usual_titles() -> Dictionary:
    """Well-known abbreviations and translations, whether or not the library has their works."""
    tables = (pack.get("titles", "other_names") or {} for pack in LANGUAGES)
    return Dictionary(Term(title, aliases=tuple(names)) for table in tables for title, names in table.items())


def _names(work: Work) -> Iterator[str]:
    yield from (work.title, *work.aliases, *_known_names().get(title_key(work.title), ()))
    words = [word for word in work.title.split() if word[0].isupper()]
    if len(words) >= 3 and work.title.isascii() and every_pattern("titles", "kinds").fullmatch(words[-1]):
        yield "".join(word[0] for word in words)


def subjects_in(name: str) -> list[str]:
    """What a leaflet or manual is about: 青岚片说明书 gives 青岚片 and 青岚."""
    found = []
    name = plain_title(name)
    for ending in ("about", "forms"):
        last = [word for word in every_pattern("titles", ending).finditer(name) if word.end() == len(name)]
        if not last or len(name := name[: last[0].start()].strip(" 的")) < _SHORTEST_SUBJECT:
            break
        found.append(name)
    return found


def _age(work: Work) -> tuple[date, list[int]]:
    year = date(int(work.version), 1, 1) if re.fullmatch(r"(?:19|20)\d\d", work.version) else date.min
    return work.valid_from or work.adopted or year, [int(part) for part in re.findall(r"\d+", work.version)]


def version_at(versions: Versions, day: date) -> Work:
    """The latest that had taken effect by then, though it may have lapsed since; else the earliest."""
    begun = [work for work in versions if _age(work)[0] <= day]
    return next((work for work in reversed(begun) if work.in_force(day)), begun[-1] if begun else versions[0])


class Catalogue:
    def __init__(self, works: Iterable[Work] = (), *, complete: bool = False) -> None:
        self.complete = complete  # A curator vouches that a source outside it does not exist.
        self._works = sorted(works, key=_age)

    def __bool__(self) -> bool:
        return bool(self._works)

    @cached_property
    def _by_title(self) -> dict[str, list[Work]]:
        table = defaultdict(list)
        for work in self._works:
            table[title_key(work.title)].append(work)
        return dict(table)

    @cached_property
    def _titles_by_name(self) -> dict[str, set[str]]:
        table = defaultdict(set)
        for work in self._works:
            for name in _names(work):
                table[plain_title(name)].add(title_key(work.title))
        return table

    @cached_property
    def _titles_by_key(self) -> dict[str, set[str]]:
        table: dict[str, set[str]] = defaultdict(set)
        for name, titles in self._titles_by_name.items():
            keys = {title_key(name), _short_key(title_key(name)), *(f"about {title_key(s)}" for s in subjects_in(name))}
            for key in keys:
                table[key] |= titles
        return dict(table)

    @cached_property
    def by_document(self) -> dict[str, Work]:
        return {document: work for work in self._works for document in work.documents}

    @cached_property
    def names(self) -> Dictionary:
        """Finds titles that stand in a text with no brackets."""
        return Dictionary(Term(name) for name in self._titles_by_name if len(name) > 1)

    @cached_property
    def subjects(self) -> Dictionary:
        """Finds what works are about. Each term's `type` is a name of its work."""
        return Dictionary(Term(subject, name) for name in self._titles_by_name for subject in subjects_in(name))

    def has_subject(self, work: Work) -> bool:
        return any(map(subjects_in, (work.title, *work.aliases)))

    def versions(self, name: str) -> Versions:
        """Nothing if no work has this name, or if several share it."""
        key = title_key(name)
        if key in self._by_title:
            return self._by_title[key]
        for other in (key, _short_key(key), *(f"about {title_key(subject)}" for subject in subjects_in(name)[:1])):
            if len(titles := self._titles_by_key.get(other, ())) == 1:
                return self._by_title[next(iter(titles))]
        return ()
