from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from verification.models.chatter import ChatterModel
from verification.models.embedder import Embedder
from verification.models.reader import Reader
from verification.models.scorer import Scorer


@dataclass
class Models:
    """The models of one process. Each loads on first use, so that a worker loads them after its fork."""

    folder: Path  # Where they are kept once converted for ONNX Runtime.

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.folder)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.folder)

    @cached_property
    def chatter(self) -> ChatterModel:
        return ChatterModel(self.embedder)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer.shipped()

    def load(self) -> None:
        """Fetch, convert and load them all now. Raise ModelUnavailable, which says what to do."""
        self.chatter.chance("Ready.")
        self.reader.read("Ready.", "Ready.")
        self.scorer.claim.odds([{}])
