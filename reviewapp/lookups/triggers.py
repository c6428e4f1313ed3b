"""Which calls an answer needs."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from hashlib import sha256

import re2

from reviewapp.lookups.models import Lookup
from reviewapp.lookups.templating import address
from verification.anchoring.anchors import find_terms
from verification.answer import Answer
from verification.knowledge.base import Knowledge
from verification.knowledge.names import whole_word
from verification.text.normalise import normalise
from verification.text.spans import Span

_LONGEST_NAME = 200
_EARLIER_TURNS = 4


@dataclass(frozen=True)
class Need:
    lookup: Lookup
    subject: str  # What the facts will be about.
    name: str  # As the source knows it.
    user_id: str  # Empty unless the lookup is personal.
    url: str

    @cached_property
    def key(self) -> str:
        lookup = self.lookup
        return sha256(json.dumps([lookup.pk, lookup.version, self.name, self.user_id]).encode()).hexdigest()


def need_for(lookup: Lookup, names: Sequence[str], user_id: str) -> Need | None:
    """`names` are the subject and its aliases. None if the source cannot be asked about it, or not for this user."""
    fitting = (name for name in names if not lookup.sendable or re2.fullmatch(lookup.sendable, name))
    name = next(fitting, "")
    if not 0 < len(name) <= _LONGEST_NAME or (lookup.personal and not user_id):
        return None
    url = address(lookup.url, anchor=name, user_id=user_id)
    return Need(lookup, names[0], name, user_id if lookup.personal else "", url) if url else None


def needs_of(answer: Answer, lookups: Sequence[Lookup], knowledge: Knowledge, day: date) -> list[Need]:
    """For the names in the answer and the query or, where those have none, in the latest turn that has."""
    user_id = "" if (given := answer.metadata.get("user_id")) is None else str(given)
    turns = (turn.content for turn in reversed(answer.history[-_EARLIER_TURNS:]))
    for text in (f"{answer.response}\n{answer.query}", *turns):
        named = {(lookup, names[0]): names for lookup, names in _names(normalise(text).normal, lookups, knowledge, day)}
        if named:
            return [need for (lookup, _), names in named.items() if (need := need_for(lookup, names, user_id))]
    return []


def _names(
    text: str, lookups: Sequence[Lookup], knowledge: Knowledge, day: date
) -> Iterator[tuple[Lookup, Sequence[str]]]:
    terms = find_terms(text, knowledge, day) if any(lookup.types for lookup in lookups) else []
    for lookup in lookups:
        for anchor in terms:
            if anchor.term and anchor.type.casefold() in lookup.types and anchor.confidence == 1:
                yield lookup, (anchor.normal, *(anchor.term.aliases if anchor.normal == anchor.term.term else ()))
        for found in lookup.compiled_pattern.finditer(text) if lookup.pattern else ():
            if found[0] and whole_word(text, Span(*found.span())):
                yield lookup, (found[0],)
