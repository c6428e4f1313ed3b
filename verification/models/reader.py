"""The neural check: reads claims after their evidence, and says of each token whether it is borne out."""

import hashlib
import os
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from verification.models.reader_input import encode
from verification.models.store import StoredModel
from verification.text.spans import Span

ADAPTERS = Path(__file__).with_name("weights") / "reader.safetensors"
_MOST_THREADS = 4


@dataclass(frozen=True, slots=True)
class Reading:
    """Log odds, so that they stay apart where a chance would round to one."""

    spans: list[Span]
    hints: np.ndarray
    wrongness: np.ndarray  # For each token: that it is wrong.
    conflict: np.ndarray  # For each token: that, if wrong, the evidence says otherwise rather than nothing.
    overall: float  # That any of the claims is wrong.

    def within(self, place: Span) -> Reading:
        """The tokens of one claim, with offsets from its start."""
        own = [index for index, span in enumerate(self.spans) if span.overlaps(place)]
        spans = [Span(max(0, self.spans[i].start - place.start), self.spans[i].end - place.start) for i in own]
        return Reading(spans, self.hints[own], self.wrongness[own], self.conflict[own], self.overall)


class Reader:
    def __init__(self, models: Path, adapters: Path = ADAPTERS) -> None:
        def convert(folder: Path) -> None:
            from verification.models.reader_convert import convert_reader

            convert_reader(adapters, folder)

        version = hashlib.sha256(adapters.read_bytes()).hexdigest()[:12]
        self._model = StoredModel(models / f"reader-{version}", convert, min(os.cpu_count() or 1, _MOST_THREADS))

    def read(self, evidence: str, claims: str, question: str = "", context: Set[str] | None = None) -> Reading:
        tokens = encode(self._model.tokenizer, evidence, claims, question, context)
        hints, judged = np.array(tokens.hints), np.array(tokens.judged)
        right, unsupported, contradicted = self._model.run(tokens.ids, hints=hints, judged=judged).T
        wrongness = np.logaddexp(unsupported, contradicted) - right
        conflict = contradicted - unsupported
        return Reading(tokens.spans, hints[judged[1:-1]], wrongness[1:-1], conflict[1:-1], float(wrongness[0]))
