"""Models are fetched and converted once, kept in a folder, and mapped into every process that uses them."""

import os
import tempfile
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

import numpy as np
import onnxruntime
from filelock import FileLock
from tokenizers import Tokenizer

GRAPH, VOCABULARY, TOKENIZER = "graph.onnx", "vocabulary.npy", "tokenizer.json"

for_any_processor = ContextVar("for_any_processor", default=False)  # What is converted will run on other machines.


class ModelUnavailable(Exception):
    def __init__(self, folder: Path, cause: Exception) -> None:
        super().__init__(
            f"The model for {folder} could not be loaded: {cause}\n"
            "If that folder exists, delete it and start again. The first start needs to reach huggingface.co "
            "(or a mirror named in HF_ENDPOINT); with no network, "
            "run `anchorwatch models FOLDER` elsewhere, copy that folder here, and name it in ANCHORWATCH_MODELS_DIR."
        )


class StoredModel:
    """An encoder as an ONNX graph over word vectors. The vectors are most of its size, so they stay mapped."""

    def __init__(self, folder: Path, convert: Callable[[Path], None], threads: int = 1) -> None:
        try:
            if not folder.exists():
                _convert_once(folder, convert)
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self.vocabulary = np.load(folder / VOCABULARY, mmap_mode="r")
            self.session = onnxruntime.InferenceSession(folder / GRAPH, _options(threads), ["CPUExecutionProvider"])
        except Exception as cause:  # Each library raises its own kinds, the tokenizer a bare Exception.
            raise ModelUnavailable(folder, cause) from cause
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def run(self, ids: list[int], **inputs: np.ndarray) -> np.ndarray:
        """One text at a time: with no padding and no neighbours, int8 gives a text the same result in any company."""
        vectors = self.vocabulary[ids].astype(np.float32)[None]
        return np.asarray(self.session.run(None, {"vectors": vectors, **inputs})[0])


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads spin for milliseconds by default, on cores that our other processes need.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "50")
    return options


def _convert_once(folder: Path, convert: Callable[[Path], None]) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / ".lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            draft = Path(scratch) / folder.name
            draft.mkdir()
            convert(draft)
            draft.rename(folder)


def default_folder() -> Path:
    """`ANCHORWATCH_MODELS_DIR`, else the user's cache, so that several data folders share one copy."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("ANCHORWATCH_MODELS_DIR") or cache / "anchorwatch")
