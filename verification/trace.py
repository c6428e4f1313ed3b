"""What one assessment did, how long each part took, and what did not finish."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

logger = logging.getLogger(__name__)


def _ms_since(start: float) -> float:
    return round(1000 * (time.perf_counter() - start), 2)


@dataclass
class Trace:
    steps: list[dict[str, Any]] = field(default_factory=list)
    ms: dict[str, float] = field(default_factory=dict)  # Of each attempt.
    incomplete: list[str] = field(default_factory=list)

    @contextmanager
    def step(self, name: str, **details: Any) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.steps.append({"step": name, "ms": _ms_since(start), **details})

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Work that fails or runs late is named in `incomplete`, and the rest goes on."""
        start = time.perf_counter()
        try:
            yield
        except TimeoutError:
            self.incomplete.append(name)
        except Exception:
            logger.exception("%s failed", name)
            self.incomplete.append(name)
        self.ms[name] = _ms_since(start)
