"""What a reviewer says about an item."""

from dataclasses import dataclass, field
from uuid import UUID

from reviewapp.review.models import Decision, Mark


@dataclass(frozen=True, slots=True)
class Labels:
    label_domain: str = ""
    error_kind: str = ""
    arose: str = ""
    impact: int | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    kind: Decision.Kind
    text: str = ""  # For an edit.
    comment: str = ""
    labels: Labels = field(default_factory=Labels)
    stances: dict[int, Mark.Stance] = field(default_factory=dict)  # By the finding's position.
    missed: tuple[tuple[int, int], ...] = ()  # Spans of errors that no check found.
    run: UUID | None = None  # The run that was read, which must still be the current one.
    copied: bool = False

    def __post_init__(self) -> None:
        if (self.kind == Decision.Kind.EDIT) != bool(self.text.strip()):
            raise ValueError("An edit needs a text, and no other decision takes one")
