"""The examples that tune the reader, drawn afresh for each round."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import batched, groupby
from pathlib import Path

from verification.models.embedder import Embedder
from verification.text.languages import alternation
from verification.training.altering import Alterations, read_opposites
from verification.training.examples import Example, Part, part_of
from verification.training.lessons import aligned
from verification.training.mirrors import composed, read_mirrors
from verification.training.misleading import astray, divided, insisted
from verification.training.pairs import joined, read_pairs
from verification.training.public import FILES, read_public

_JOINED, _CROWDED = 0.3, 0.25  # The shares of sources whose turns are joined, and that gain a stranger's passage.
_INSISTED = 0.15
_ALTERED = {"swapped": 0.4, "amounts": 0.15, "conversions": 1.0, "opposites": 0.3, "support": 0.4, "astray": 0.04}


class Curriculum:
    def __init__(self, data: Path, corpus: Path, embedder: Embedder) -> None:
        marked = (answer for answer in read_pairs(corpus / "pairs") if part_of("pairs", answer.group) is Part.READER)
        self._sources = [list(turns) for _, turns in groupby(marked, lambda answer: answer.group)]
        self._data, self._corpus, self._embedder = data, corpus, embedder
        self._opposites = read_opposites(corpus / "opposites.toml")
        self._opposite_words = re.compile(f"(?<![A-Za-z'-])(?:{alternation(self._opposites)})(?![A-Za-z'-])")

    def public(self, chance: random.Random) -> Iterator[Example]:
        for name in FILES:
            yield from (example for example in read_public(self._data, name) if example.part is Part.READER)

    def pairs(self, chance: random.Random) -> Iterator[Example]:
        for number, source in enumerate(self._sources):
            turns = chance.sample(source, len(source))
            if chance.random() < _JOINED:
                turns = [joined(turns[:2]), *turns[2:]]
            if chance.random() < _CROWDED:
                stranger = chance.choice(self._sources[number - 1][0].marked.context)
                context = (*turns[0].marked.context, stranger)[:: chance.choice((1, -1))]
                turns = [replace(turn, marked=replace(turn.marked, context=context)) for turn in turns]
            for turn in turns:
                copies = turn.contrasts(chance)
                yield from insisted(copies, chance) if chance.random() < _INSISTED else copies

    def mirrors(self, chance: random.Random) -> Iterator[Example]:
        for _, found in groupby(read_mirrors(self._corpus / "mirrors"), lambda mirror: mirror.file):
            mirrors = list(found)
            chance.shuffle(mirrors)
            for some in batched(mirrors, 2, strict=False):
                others = chance.sample([mirror for mirror in mirrors if mirror not in some], chance.randrange(4))
                for side in (0, 1):
                    for example in composed(some, side, others, chance).contrasts(chance):
                        yield replace(example, collection="mirrors")

    def altered(self, chance: random.Random) -> Iterator[Example]:
        for sentence in (found for source in self._sources for turn in source for found in turn.grounded_sentences()):
            changes = Alterations(sentence, chance)
            kinds = {
                "swapped": changes.swapped_values(),
                "amounts": changes.other_amounts(),
                "conversions": changes.conversions(),
                "opposites": changes.opposite_words(self._opposites, self._opposite_words),
                "support": divided(sentence, aligned(sentence.answer.context, self._embedder)),
                "astray": iter([astray(sentence, chance.choice(self._sources)[0].example(), chance)]),
            }
            for kind, sets in kinds.items():
                if chance.random() < _ALTERED[kind] and (found := list(sets)):
                    yield from (replace(example, kind=kind) for example in chance.choice(found))
