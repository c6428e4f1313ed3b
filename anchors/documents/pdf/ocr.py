"""Text from pictures. A picture that has been read before is known by the digest of its pixels."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

Found = list[tuple[str, list[float]]]  # Lines, each with its box in pixels.
_LEAST_CONFIDENCE = 0.6


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    threads = min(os.cpu_count() or 1, 4)
    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.max_side_len": 4000,
            "EngineConfig.onnxruntime.intra_op_num_threads": int(os.environ.get("OMP_NUM_THREADS", threads)),
        }
    )


def recognise(pixels: bytes, width: int, height: int, cache: Path) -> Found:
    kept = cache / f"{hashlib.sha256(pixels).hexdigest()}-{width}.json"
    if not kept.exists():
        cache.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(_read(pixels, width, height)))
        draft.replace(kept)
    return [(text, box) for text, box in json.loads(kept.read_text())]


def _read(pixels: bytes, width: int, height: int) -> Found:
    import numpy as np

    result = _engine()(np.frombuffer(pixels, np.uint8).reshape(height, width, 3)[:, :, ::-1].copy())
    if not getattr(result, "txts", None):
        return []
    corners = np.asarray(result.boxes, dtype=float)
    corners = _upright(corners, np.array([width / 2, height / 2]))
    return [
        (text, [*box.min(axis=0).tolist(), *box.max(axis=0).tolist()])
        for text, box, confidence in zip(result.txts, corners, result.scores, strict=True)
        if confidence >= _LEAST_CONFIDENCE
    ]


def _upright(corners: Any, centre: Any) -> Any:
    """A sheet that lay askew is turned back, or its columns would run into each other."""
    import numpy as np

    across, down = (corners[:, 1] - corners[:, 0]).sum(axis=0)
    cosine, sine = np.array([across, down]) / max(np.hypot(across, down), 1)
    return (corners - centre) @ np.array([[cosine, -sine], [sine, cosine]]) + centre
