"""The project's own answers, written with `{{right=>wrong#kind}}` at each place where one can go wrong."""

import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from verification.answer import Answer, Turn
from verification.text.spans import Span
from verification.training.examples import Error, Example

_MARK = re.compile(r"\{\{((?:(?!\{\{).)*?)=>(.*?)#(\w+)\}\}", re.DOTALL)


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    group: str
    marked: Answer

    @property
    def marks(self) -> int:
        return len(_MARK.findall(self.marked.response))

    def example(self, wrong: Collection[int] = ()) -> Example:
        """The answer with the marks numbered in `wrong` on their wrong side."""
        written = self.marked.response
        text, end, errors, kind = "", 0, [], "faithful"
        for number, mark in enumerate(_MARK.finditer(written)):
            text, end = text + written[end : mark.start()], mark.end()
            if number in wrong:
                kind = mark[3]
                # Dropped words have no place of their own, so what follows them takes the blame.
                errors.append(Error(Span(len(text), len(text) + (len(mark[2]) or 2)), kind != "invented"))
            text += mark[2 if number in wrong else 1]
        answer = replace(self.marked, response=text + written[end:])
        return Example("pairs", self.group, answer, bool(errors), tuple(errors), kind)


def read_pairs(folder: Path) -> Iterator[MarkedAnswer]:
    for path in sorted(folder.glob("*.toml")):
        for number, source in enumerate(tomllib.loads(path.read_text(encoding="utf-8"))["source"]):
            history = tuple(Turn(*turn) for turn in source.get("history", ()))
            for query, response in source["turns"]:
                answer = Answer(response, query, tuple(source["context"]), history, domain=source["domain"])
                yield MarkedAnswer(f"{path.stem}/{number}", answer)
