from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from verification.models.embedder import Embedder


@dataclass
class Models:
    """The models of one process. Each loads on first use, so that a worker loads them after its fork."""

    folder: Path  # Where they are kept once converted for ONNX Runtime.

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.folder)

    def load(self) -> None:
        """Fetch, convert and load them all now. Raise ModelUnavailable, which says what to do."""
        self.embedder.embed(["warm"])
