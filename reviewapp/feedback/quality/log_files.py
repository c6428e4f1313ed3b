"""A chat system's past answers and complaints, as JSON Lines or as a CSV or TSV table."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException

from anchors.decoding import decode
from anchors.problems import Unreadable
from reviewapp.intake import limits
from reviewapp.intake.documents import check_text, parse_json
from reviewapp.intake.faults import describe
from reviewapp.intake.orders import Order, OrderReader

MOST_ROWS = 50_000
_MOST_PROBLEMS = 20
_NAMES = {
    "query": ("question", "问题", "提问"),
    "response": ("answer", "回答", "回复"),
    "context": ("资料", "上下文"),
    "complaint": ("complaints", "投诉"),
    "time": ("created_at", "date", "时间", "日期"),
    "user_id": ("user", "用户"),
}
_COLUMNS = {alias: name for name, aliases in _NAMES.items() for alias in aliases}
_NO_COMPLAINT = ("", "0", "false", "no", "none", "否", "无")


@dataclass(frozen=True, slots=True)
class PastAnswer:
    order: Order
    at: datetime
    complaint: str


def read_log(data: bytes, domain: str) -> tuple[list[PastAnswer], list[str]]:
    """The answers, and the problems that make the file unfit to load."""
    reader, problems = OrderReader(frozenset([domain])), []
    answers: list[PastAnswer] = []
    try:
        for number, row in _rows(decode(data)):
            if len(answers) == MOST_ROWS:
                return [], [_("A log has at most %(most)s answers. Split it.") % {"most": MOST_ROWS}]
            try:
                answers.append(_answer(parse_json(row) if isinstance(row, str) else row, reader))
            except (APIException, ValueError) as error:
                cause = describe(error) if isinstance(error, APIException) else error
                problems.append(_("Row %(row)s: %(cause)s") % {"row": number, "cause": cause})
    except (Unreadable, csv.Error) as error:
        problems.append(str(error))
    return answers, problems[:_MOST_PROBLEMS] or ([] if answers else [_("The file holds no answers.")])


def _rows(text: str) -> Iterator[tuple[int, Any]]:
    lines = io.StringIO(text, newline=None)
    if text.lstrip().startswith("{"):
        yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
        return
    csv.field_size_limit(max(csv.field_size_limit(), limits.CONTEXT.most))
    table = csv.DictReader(lines, delimiter=max(",\t;", key=text.partition("\n")[0].count), strict=True)
    for number, cells in enumerate(table, 2):
        if filled := {name.strip().lower(): cell for name, cell in cells.items() if name and cell}:
            yield number, filled


def _answer(row: Any, reader: OrderReader) -> PastAnswer:
    if not isinstance(row, dict):
        raise ValueError(_("This must be a JSON object."))
    row = {_COLUMNS.get(name, name): value for name, value in row.items()}
    if isinstance(row.get("context"), str):
        row["context"] = [row["context"]]
    if "user_id" in row and isinstance(row.setdefault("metadata", {}), dict):
        row["metadata"].setdefault("user_id", row["user_id"])
    at, complaint = _moment(row.get("time")), str(row.get("complaint") or "").strip()
    check_text(complaint)
    limits.COMMENT.check(len(complaint))
    order = replace(reader.read({"as_of": timezone.localdate(at).isoformat(), **row}), deadline_ms=None)
    return PastAnswer(order, at, "" if complaint.lower() in _NO_COMPLAINT else complaint)


def _moment(written: Any) -> datetime:
    if not written:
        return timezone.now()
    moment = parse_datetime(str(written).strip().replace("/", "-"))
    if moment is None or moment.year < 2000:
        raise ValueError(_("The time must be written like 2026-03-01 14:30."))
    return min(timezone.now(), moment if moment.tzinfo else timezone.make_aware(moment))
