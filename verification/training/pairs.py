"""The project's own answers, written with `{{right=>wrong#kind}}` at each place where one can go wrong."""

import random
import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from verification.answer import Answer, Turn
from verification.parsing.claims import parse_claims
from verification.text.normalise import normalise
from verification.text.spans import Span
from verification.training.examples import Error, Example

_MARK = re.compile(r"\{\{((?:(?!\{\{).)*?)=>(.*?)#(\w+)\}\}", re.DOTALL)
_WRONG_MARKS = 0.36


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
        for number, found in enumerate(_MARK.finditer(written)):
            text, end = text + written[end : found.start()], found.end()
            if number in wrong:
                kind = found[3]
                # Dropped words have no place of their own, so what follows them takes the blame.
                errors.append(Error(Span(len(text), len(text) + (len(found[2]) or 2)), kind != "invented"))
            text += found[2 if number in wrong else 1]
        answer = replace(self.marked, response=text + written[end:])
        return Example("pairs", self.group, answer, bool(errors), tuple(errors), kind)

    def contrasts(self, chance: random.Random) -> list[Example]:
        """Two copies that go wrong in different places, so that each place is seen both ways."""
        draws = [chance.random() for _ in range(self.marks)]
        first = [number for number, draw in enumerate(draws) if draw < _WRONG_MARKS]
        second = [number for number, draw in enumerate(draws) if draw > 1 - _WRONG_MARKS]
        return [self.example(first), self.example(second)]

    def grounded_sentences(self) -> Iterator[Example]:
        """The right sentences that hold a mark. The others may be advice, which no change makes wrong."""
        right = self.example()
        spoiled = normalise(self.example(range(self.marks)).answer.response).normal
        for claim in parse_claims(normalise(right.answer.response).normal):
            if claim.text not in spoiled:
                yield replace(right, answer=replace(right.answer, response=claim.text))


def mark(right: str, wrong: str, kind: str = "altered") -> str:
    return f"{{{{{right}=>{wrong}#{kind}}}}}"


def joined(turns: Sequence[MarkedAnswer]) -> MarkedAnswer:
    """Several answers from one context as one."""
    query = " ".join(turn.marked.query for turn in turns)
    response = "\n\n".join(turn.marked.response for turn in turns)
    return replace(turns[0], marked=replace(turns[0].marked, query=query, response=response))


def read_pairs(folder: Path) -> Iterator[MarkedAnswer]:
    for path in sorted(folder.glob("*.toml")):
        for number, source in enumerate(tomllib.loads(path.read_text(encoding="utf-8"))["source"]):
            history = tuple(Turn(*turn) for turn in source.get("history", ()))
            for query, response in source["turns"]:
                answer = Answer(response, query, tuple(source["context"]), history, domain=source["domain"])
                yield MarkedAnswer(f"{path.stem}/{number}", answer)
