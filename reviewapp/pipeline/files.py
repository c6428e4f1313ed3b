"""A file of requests, checked with no deadline and nothing stored."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import connections
from rest_framework.exceptions import APIException

from anchors.decoding import decode
from anchors.problems import Unreadable
from reviewapp.intake.documents import parse_json
from reviewapp.intake.faults import describe
from reviewapp.intake.orders import OrderReader
from reviewapp.pipeline.case_tables import table_lines
from reviewapp.pipeline.checking import check
from verification.models.store import ModelUnavailable

Line = tuple[int, str]

_WORTH_A_PROCESS = 100  # Lines. Each process has to load the models.


def read_lines(name: str) -> list[Line]:
    """Numbered as an editor numbers them, without the blank ones."""
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        if (suffix := Path(name).suffix.lower()) in (".csv", ".tsv", ".xlsx"):
            return list(table_lines(data, suffix))
        text = decode(data)
    except Unreadable as error:
        raise CommandError(f"{name}: {error}") from None
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")  # JSON strings may hold Unicode's other breaks.
    return [(number, line.lstrip("\ufeff")) for number, line in enumerate(lines, 1) if line.strip()]


def check_lines(lines: Sequence[Line], processes: int) -> Iterator[dict[str, Any]]:
    check_one = partial(_check_line, OrderReader())
    processes = min(processes, len(lines) // _WORTH_A_PROCESS)
    if processes < 2:
        yield from map(check_one, lines)
        return
    connections.close_all()
    pool = ProcessPoolExecutor(processes, get_context("fork"))
    try:
        yield from pool.map(check_one, lines, chunksize=8)
    finally:
        pool.shutdown(cancel_futures=True)


def _check_line(reader: OrderReader, line: Line) -> dict[str, Any]:
    number, text = line
    try:
        order = replace(reader.read(parse_json(text)), deadline_ms=None)
        return check(order, str(number)).to_json() | {"state": "done", "domain": order.answer.domain}
    except APIException as error:
        return {"line": number, "error": describe(error)}
    except ModelUnavailable as error:
        raise CommandError(str(error)) from None
