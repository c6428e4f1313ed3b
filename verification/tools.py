import time
from dataclasses import dataclass
from datetime import date

from verification.knowledge.judge import Hearing
from verification.models.bundle import Models


@dataclass(frozen=True, slots=True)
class Tools:
    """What a check may use besides knowledge."""

    models: Models
    as_of: date
    deadline: float | None = None  # On the clock of `time.monotonic`.
    anchor_confidence: float = 0.95  # An anchor under this proves nothing.
    hearing: Hearing | None = None  # Before the judge, if an admin has set one.

    def check_deadline(self) -> None:
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise TimeoutError
