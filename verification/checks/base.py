from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from verification.findings import Outcome
from verification.inquiry import Inquiry


class Check(ABC):
    """Marks the wrong words, or vouches for the right ones, and leaves the action to the policy."""

    id: ClassVar[str]  # Stored in results, so never renamed.

    def applies(self, inquiry: Inquiry) -> bool:
        """A check that does not apply is neither run nor missed."""
        return True

    @abstractmethod
    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        """A check that can run long calls `inquiry.tools.check_deadline()` as it goes."""
