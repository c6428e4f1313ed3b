"""A file's tables, as numbered rows of text under the names of their columns."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from django.utils.translation import gettext as _

from anchors.decoding import decode
from anchors.models import Entry
from anchors.problems import Unreadable
from anchors.tables.columns import column_named, model_with

Row = tuple[int, Sequence[str]]
_SEPARATORS = (",", "\t", ";", "，")
_DEEPEST_HEADER = 30
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Sheet:
    model: type[Entry]
    headers: Sequence[str]
    rows: Iterable[Row] = field(repr=False)
    name: str = ""
    separator: str = ""


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).replace("\r\n", "\n").replace("\xa0", " ").strip()


def find_table(rows: Iterator[Row], name: str = "", separator: str = "") -> Sheet | None:
    """The header is the first row that names the columns of a kind of table; a title may stand above it."""
    top = list(islice(rows, _DEEPEST_HEADER))
    named = [[column_named(cell) for cell in cells] for _, cells in top]
    # A title such as 术语 also names a column, so the row that names the most wins.
    headers = [(sum(map(bool, columns)), -index) for index, columns in enumerate(named) if model_with(columns)]
    if not headers:
        return None
    index = -max(headers)[1]
    model = model_with(named[index])
    assert model
    return Sheet(model, [tidy(cell) for cell in top[index][1]], [*top[index + 1 :], *rows], name, separator)


def no_table() -> Unreadable:
    return Unreadable(_("no header row was found: facts need subject, attribute and value; terms need term"))


def read_delimited(data: bytes) -> list[Sheet]:
    text = re.sub(r"(?m)^```\w*\r?$", "", decode(data))
    separator = max(_SEPARATORS, key=lambda separator: _columns_named(text[:20_000], separator))
    if sheet := find_table(_split(text, separator), separator=separator):
        return [sheet]
    raise no_table()


def _columns_named(start: str, separator: str) -> int:
    lines = start.splitlines()[:_DEEPEST_HEADER]
    return max((sum(bool(column_named(cell)) for cell in line.split(separator)) for line in lines), default=0)


def _split(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        cause = _("row %(row)d has a stray or unclosed quotation mark (%(error)s)")
        raise Unreadable(cause % {"row": number + 1, "error": error}) from error
