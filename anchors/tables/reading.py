"""From a file to valid, unsaved terms, facts and rules, or to a list of what is wrong with it."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from anchors.decoding import decode
from anchors.models import Entry, Rule
from anchors.models.entry import LIST_SEPARATOR, split_list
from anchors.problems import Problem, Unreadable
from anchors.tables.columns import (
    COLUMNS,
    DATES,
    REQUIRED,
    column_named,
    columns_named,
    header_key,
    keyword,
    model_with,
)
from anchors.tables.guarding import unguarded
from anchors.tables.notation import Notation
from anchors.tables.sheets import Row, Sheet, read_delimited, tidy
from anchors.tables.workbooks import read_workbook
from verification.knowledge.rules import rule_from_json

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson")
_MISSPELT = 85


@dataclass
class TableFile:
    name: str
    default_domain: str | None
    domains: Collection[str]
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _first: dict[tuple[type[Entry], str], tuple[int, Entry]] = field(default_factory=dict)

    def read(self, data: bytes, suffix: str) -> None:
        for sheet in self._read_lines(data) if suffix in (".jsonl", ".ndjson") else self._sheets(data, suffix):
            self._read_sheet(sheet, f"{self.name} [{sheet.name}]" if sheet.name else self.name)
        if not self.entries and not self.problems:
            self.notes.append(_("it has no rows"))

    def _sheets(self, data: bytes, suffix: str) -> list[Sheet]:
        is_workbook = suffix == ".xlsx"
        sheets = read_workbook(data, columns_named, self.notes) if is_workbook else read_delimited(data, columns_named)
        if not sheets:
            raise Unreadable(_("no header row was found: facts need subject, attribute and value; terms need term"))
        return sheets

    def _read_lines(self, data: bytes) -> list[Sheet]:
        """Rules are taken as they come; the other lines make a table for each set of keys."""
        tables: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        for number, line in enumerate(decode(data).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
            try:
                row = _json_object(line, parse_float=str) if line.strip() else None
                if row and "when" in row:
                    self._add(self._rule(_json_object(line)), number)
                elif row and columns_named(list(row)):
                    tables[tuple(row)].append((number, [_json_cell(value) for value in row.values()]))
                elif row is not None:
                    raise ValueError(
                        _("this is not a fact (subject, attribute, value), a term (term) or a rule (when)")
                    )
            except (ValueError, ValidationError) as error:
                self.problems.append(Problem(self.name, _cause(error), number))
        return [Sheet(keys, rows) for keys, rows in tables.items()]

    def _rule(self, row: dict[str, Any]) -> Rule:
        return Rule.from_record(rule_from_json({**row, "domain": self._domain(str(row.get("domain") or ""))}))

    def _read_sheet(self, sheet: Sheet, place: str) -> None:
        model = model_with([column_named(header) for header in sheet.headers])
        assert model
        columns = [name if (name := column_named(header)) in COLUMNS[model] else None for header in sheet.headers]
        if faults := list(self._header_faults(model, sheet, columns)):
            self.problems += [Problem(place, fault) for fault in faults]
            return
        rows = [(number, tidied) for number, cells in sheet.rows if any(tidied := [tidy(cell) for cell in cells])]
        named = [{name: cell for name, cell in zip(columns, cells, strict=False) if name and cell} for _, cells in rows]
        dates = (row[name] for row in named for name in DATES if name in row)
        notation = Notation.of(dates, (row.get("value", "") for row in named), sheet.separator)
        width = max(index for index, header in enumerate(sheet.headers, 1) if header)
        for (number, cells), row in zip(rows, named, strict=True):
            try:
                if sheet.separator and any(cells[width:]):
                    raise ValueError(_("it has more cells than the header; put quotation marks around the value"))
                if row and cells[:width] != sheet.headers[:width]:
                    self._add(self._entry(model, row, notation), number)
            except (ValueError, ValidationError) as error:
                self.problems.append(Problem(place, _cause(error), number))

    def _header_faults(self, model: type[Entry], sheet: Sheet, columns: list[str | None]) -> Iterator[str]:
        absent = [name for name in COLUMNS[model] if name not in columns]
        for header, name in zip(sheet.headers, columns, strict=True):
            if name and columns.count(name) > 1:
                yield _("column “%(header)s” is one of several for %(name)s") % {"header": header, "name": name}
            elif header and not name:
                if meant := process.extractOne(header_key(header), absent, scorer=fuzz.ratio, score_cutoff=_MISSPELT):
                    yield _("column “%(header)s” is unknown; is it %(name)s?") % {"header": header, "name": meant[0]}
                elif (note := _("column “%(header)s” was ignored") % {"header": header}) not in self.notes:
                    self.notes.append(note)
        for name in REQUIRED[model]:
            if name in absent:
                yield _("the column %(name)s is missing") % {"name": name}
        if "domain" in absent and not self.default_domain:
            yield _("it has no domain column, so name a domain for the import (--domain)")

    def _entry(self, model: type[Entry], row: dict[str, str], notation: Notation) -> Entry:
        fields = {name: _field(name, row, notation) for name in row if name != "domain"}
        if fields.get("unit") == "%" and "value" in fields:
            fields["value"] = fields["value"].removesuffix("%")
        return model(domain_id=self._domain(row.get("domain", "")), **fields)

    def _domain(self, cell: str) -> str:
        domain = (cell if cell in self.domains else keyword(cell)) or self.default_domain
        if not domain:
            raise ValueError(_("it names no domain, so name one for the import (--domain)"))
        if domain not in self.domains:
            raise ValueError(unknown_domain(cell, self.domains))
        return domain

    def _add(self, entry: Entry, number: int) -> None:
        entry.full_clean(exclude=("domain", "key", "revision"), validate_unique=False, validate_constraints=False)
        row, first = self._first.setdefault((type(entry), entry.compute_key()), (number, entry))
        if first is entry:
            self.entries.append(entry)
        elif first.content() != entry.content():
            cause = _("it differs from row %(row)d, which has the same %(key)s; keep one, or join lists with |")
            raise ValueError(cause % {"row": row, "key": ", ".join(entry.KEY)})


def unknown_domain(name: str, domains: Collection[str]) -> str:
    return _("there is no domain “%(name)s”; there are %(known)s") % {"name": name, "known": ", ".join(sorted(domains))}


def _field(name: str, row: dict[str, str], notation: Notation) -> Any:
    cell = row[name]
    if name in DATES:
        return notation.day(cell)
    if name == "tier":
        return keyword(cell)
    if name.endswith("aliases"):
        return LIST_SEPARATOR.join(split_list(unguarded(cell).replace("｜", LIST_SEPARATOR)))
    if name == "value" and unguarded(cell) == cell:
        return notation.value(cell, row.get("attribute", ""))
    return unguarded(cell)


def _json_object(line: str, **options: Any) -> dict[str, Any]:
    try:
        row = json.loads(line, **options)
    except (ValueError, RecursionError) as error:
        raise ValueError(_("this is not JSON (%(error)s)") % {"error": error}) from error
    if not isinstance(row, dict):
        raise ValueError(_("each line must be one JSON object"))
    return row


def _json_cell(value: Any) -> str:
    if isinstance(value, list):
        return LIST_SEPARATOR.join(map(_json_cell, value))
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _cause(error: ValueError | ValidationError) -> str:
    if isinstance(error, ValueError):
        return str(error)
    by_field = error.message_dict.items()
    return " ".join(("" if name == NON_FIELD_ERRORS else f"{name}: ") + " ".join(causes) for name, causes in by_field)
