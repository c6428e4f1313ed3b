from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from rest_framework.exceptions import APIException

from reviewapp.evaluation.runs import Case, Run
from reviewapp.intake.documents import parse_json
from reviewapp.intake.orders import OrderReader
from reviewapp.pipeline.files import Line, check_lines
from reviewapp.quality.judging import judge_all
from reviewapp.quality.rubrics import read_panel
from verification.answer import Answer
from verification.findings import Verdict
from verification.quality.scores import Quality, quality_from_json

_LONGEST_NAME = 200


def evaluate(lines: Sequence[Line], processes: int) -> Run:
    """As `check` does, and with the judge's scores if an admin has turned them on. Nothing is stored."""
    results, reader, panel = list(check_lines(lines, processes)), OrderReader(), cache(read_panel)
    read = {
        n: reader.read(parse_json(text)).answer for (n, text), r in zip(lines, results, strict=True) if "verdict" in r
    }
    judged = dict(zip(read, judge_all([(panel(answer.domain), answer) for answer in read.values()]), strict=True))
    return Run(
        [
            _case(name, read[number], result, judged[number] or {})
            if number in read
            else Case(name, f"Line {number}: {result['error']}")
            for (number, _), name, result in zip(lines, _names(lines), results, strict=True)
        ]
    )


def _case(name: str, answer: Answer, result: Mapping[str, Any], judged: Quality) -> Case:
    return Case(
        name=name,
        query=answer.query,
        response=answer.response,
        verdict=Verdict(result["verdict"]),
        findings=tuple(finding["message"] for finding in result["findings"]),
        incomplete=tuple(result["incomplete"]),
        quality=quality_from_json(result["quality"]) | dict(judged),
    )


def _names(lines: Sequence[Line]) -> Iterator[str]:
    """The `id`, else the query, which stays while a prompt's answers change."""
    seen = Counter[str]()
    for number, text in lines:
        name = f"line {number}"
        with suppress(APIException):
            if isinstance(request := parse_json(text), dict):
                name = next((str(request[key]) for key in ("id", "query") if request.get(key) not in (None, "")), name)
        seen[name := " ".join(name.split())[:_LONGEST_NAME].encode(errors="replace").decode()] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"
