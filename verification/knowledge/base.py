from dataclasses import dataclass, field

from verification.knowledge.catalogue import Catalogue
from verification.knowledge.dictionary import Dictionary
from verification.knowledge.facts import FactIndex
from verification.knowledge.library import Library, NoLibrary
from verification.knowledge.rules import RuleBook


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What one domain knows, `general` included."""

    dictionary: Dictionary = field(default_factory=lambda: Dictionary(()))
    facts: FactIndex = field(default_factory=lambda: FactIndex(()))
    rules: RuleBook = field(default_factory=RuleBook)
    catalogue: Catalogue = field(default_factory=Catalogue)
    library: Library = field(default_factory=NoLibrary)
