from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from verification.models.store import StoredModel

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 384
_LONGEST = 128  # Tokens that the model was trained on.


def _convert(folder: Path) -> None:
    from verification.models.convert import convert_embedder

    convert_embedder(NAME, folder)


class Embedder:
    """Sentence vectors of length one, comparable across languages."""

    def __init__(self, models: Path) -> None:
        self._model = StoredModel(models / "embedder-1", _convert)
        self._model.tokenizer.enable_truncation(_LONGEST)
        self._vector = lru_cache(maxsize=20_000)(self._compute)

    def _compute(self, text: str) -> np.ndarray:
        return np.asarray(self._model.run(self._model.tokenizer.encode(text).ids)[0])

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([self._vector(text) for text in texts], dtype=np.float32).reshape(-1, DIMENSIONS)
