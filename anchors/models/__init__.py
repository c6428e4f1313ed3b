from anchors.models.document import Document, KeywordIndex, Section
from anchors.models.domain import BUILT_IN_DOMAINS, GENERAL, Domain
from anchors.models.entry import Entry
from anchors.models.fact import Fact
from anchors.models.revision import Head, Revision
from anchors.models.rule import Rule
from anchors.models.term import Term
from anchors.models.work import Work

ENTRY_MODELS: tuple[type[Entry], ...] = (Term, Fact, Rule, Work)

__all__ = [
    "BUILT_IN_DOMAINS",
    "ENTRY_MODELS",
    "GENERAL",
    "Document",
    "Domain",
    "Entry",
    "Fact",
    "Head",
    "KeywordIndex",
    "Revision",
    "Rule",
    "Section",
    "Term",
    "Work",
]
