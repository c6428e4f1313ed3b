"""What comparing one statement with the facts came to, before it is worded as a finding."""

from dataclasses import dataclass

from verification.factual.attributes import Binding
from verification.factual.known import Known
from verification.factual.scene import Scene, Subject
from verification.findings import Kind
from verification.text.spans import Span
from verification.values import Edit


@dataclass(frozen=True, slots=True)
class Ruling:
    scene: Scene
    subject: Subject
    facts: tuple[Known, ...]
    binding: Binding
    span: Span
    kind: Kind | None = None  # None where the facts bear the words out.
    message: str = "wrong"  # A key in the pack's `facts` topic.
    edits: tuple[Edit, ...] = ()  # One for each way to put it right.
    total: str = ""  # Of doses that add up to too much.
