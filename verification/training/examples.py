"""Labelled answers, and the fixed split that keeps each source on one side."""

import zlib
from dataclasses import dataclass
from enum import StrEnum

from verification.answer import Answer
from verification.text.spans import Span


class Part(StrEnum):
    READER = "reader"  # Tunes the neural reader.
    SCORER = "scorer"  # Fits what is stacked on the reader, which must not have seen it.
    TEST = "test"  # Trains nothing.


@dataclass(frozen=True, slots=True)
class Error:
    span: Span  # In the answer as written.
    contradicts: bool | None = None  # None where the label does not say.


@dataclass(frozen=True, slots=True)
class Example:
    collection: str
    group: str
    answer: Answer
    wrong: bool
    errors: tuple[Error, ...] = ()  # Empty for a wrong answer whose label has no spans.
    kind: str = ""

    @property
    def unplaced(self) -> bool:
        return self.wrong and not self.errors

    @property
    def part(self) -> Part:
        return part_of(self.collection, self.group)


def part_of(collection: str, group: str) -> Part:
    reader, scorer = (82, 92) if collection == "pairs" else (52, 76)
    place = zlib.crc32(f"{collection}/{group}".encode()) % 100
    return Part.READER if place < reader else Part.SCORER if place < scorer else Part.TEST
