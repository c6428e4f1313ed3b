"""Statements written both ways, `SOURCE ||| ANSWER` with `{{one=>other}}` in each, so that only the source can tell."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from verification.answer import Answer
from verification.training.pairs import MarkedAnswer, mark

_SIDES = re.compile(r"\{\{(.*?)=>(.*?)\}\}(?!\})")


@dataclass(frozen=True, slots=True)
class Mirror:
    file: str
    source: str
    answer: str

    def facing(self, side: int) -> tuple[str, str]:
        """The source on one side, and the answer with that side marked as the right one."""
        source = _SIDES.sub(lambda found: found[1 + side], self.source)
        return source, _SIDES.sub(lambda found: mark(found[1 + side], found[2 - side]), self.answer)


def read_mirrors(folder: Path) -> Iterator[Mirror]:
    for path in sorted(folder.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            yield Mirror(path.stem, *line.split(" ||| "))


def composed(mirrors: Sequence[Mirror], side: int, others: Sequence[Mirror], chance: random.Random) -> MarkedAnswer:
    """One answer from several mirrors, whose sources stand among those of `others`."""
    sources, answers = zip(*(mirror.facing(side) for mirror in mirrors), strict=True)
    context = [*sources, *(other.facing(chance.randrange(2))[0] for other in others)]
    chance.shuffle(context)
    return MarkedAnswer(mirrors[0].file, Answer(" ".join(answers), "", (" ".join(context),)))
