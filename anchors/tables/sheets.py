"""A file's tables, as numbered rows of text under the names of their columns."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from django.utils.translation import gettext as _

from anchors.decoding import decode
from anchors.problems import Unreadable

Row = tuple[int, Sequence[str]]
HeaderTest = Callable[[Sequence[str]], int]  # How many columns a row names; 0 if it cannot be the header.
_SEPARATORS = (",", "\t", ";", "，")
_DEEPEST_HEADER = 30
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Sheet:
    headers: Sequence[str]
    rows: Iterable[Row] = field(repr=False)
    name: str = ""
    separator: str = ""


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).replace("\r\n", "\n").replace("\xa0", " ").strip()


def find_table(rows: Iterator[Row], named: HeaderTest, name: str = "", separator: str = "") -> Sheet | None:
    """The header is the row that names the most columns: a title such as 术语 may stand above it, and name one."""
    top = list(islice(rows, _DEEPEST_HEADER))
    counts = [named(cells) for _, cells in top]
    if not any(counts):
        return None
    index = counts.index(max(counts))
    return Sheet([tidy(cell) for cell in top[index][1]], [*top[index + 1 :], *rows], name, separator)


def read_delimited(data: bytes, named: HeaderTest) -> list[Sheet]:
    text = re.sub(r"\A\s*```\w*\r?\n|\n```\s*\Z", "\n", decode(data))
    lines = text[:20_000].splitlines()[:_DEEPEST_HEADER]
    separator = max(_SEPARATORS, key=lambda mark: max((named(line.split(mark)) for line in lines), default=0))
    sheet = find_table(_split(text, separator), named, separator=separator)
    return [sheet] if sheet else []


def _split(text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # A case's context can be longer than the default.
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        cause = _("row %(row)d has a stray or unclosed quotation mark (%(error)s)")
        raise Unreadable(cause % {"row": number + 1, "error": error}) from error
