"""The product's own words, as people read them: each has a label and a tone."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

WORDS: dict[str, tuple[StrOrPromise, str]] = {
    # Verdicts
    "contradicted": (_("Contradicted"), "bad"),
    "unsupported": (_("Unsupported"), "warn"),
    "partial": (_("Partial"), "warn"),
    "unverified": (_("Unverified"), ""),
    "supported": (_("Supported"), "good"),
    "no_claims": (_("No claims"), ""),
    # Kinds of finding
    "wrong_value": (_("Wrong value"), ""),
    "wrong_entity": (_("Wrong name"), ""),
    "wrong_polarity": (_("Says the opposite"), ""),
    "wrong_force": (_("Too strong or too weak"), ""),
    "wrong_condition": (_("Wrong condition"), ""),
    "wrong_calculation": (_("Wrong calculation"), ""),
    "wrong_reasoning": (_("Wrong reasoning"), ""),
    "misquoted_query": (_("Misquotes the query"), ""),
    "self_contradiction": (_("Contradicts itself"), ""),
    "conflicts_with_context": (_("Conflicts with the context"), ""),
    "not_in_context": (_("Not in the context"), ""),
    "invented_value": (_("Invented value"), ""),
    "invented_promise": (_("Invented promise"), ""),
    "forbidden_statement": (_("Forbidden statement"), ""),
    "no_such_article": (_("No such article"), ""),
    "misnumbered": (_("Wrong article number"), ""),
    "misquoted": (_("Misquotes the source"), ""),
    "repealed": (_("Repealed"), ""),
    "superseded": (_("Superseded"), ""),
    "proviso_omitted": (_("Proviso left out"), ""),
    "invented_source": (_("Invented source"), ""),
    "unknown_source": (_("Unknown source"), ""),
    "sources_disagree": (_("Sources disagree"), ""),
    # Origins of evidence
    "fact": (_("Fact"), ""),
    "document": (_("Document"), ""),
    "context": (_("Context"), ""),
    "query": (_("Query"), ""),
    "answer": (_("Answer"), ""),
    # Steps of a check
    "asked_again": (_("Asked again"), ""),
    "input_anchoring": (_("Anchors"), ""),
    "reasoning_parse": (_("Reasoning chains"), ""),
    "fact_check": (_("Checks"), ""),
    "lookups": (_("Lookups"), ""),
    # Chains of reasoning
    "causal": (_("Reasoning"), ""),
    "citation": (_("Cited authority"), ""),
    "numeric": (_("Calculation"), ""),
    # Quality scores
    "groundedness": (_("Groundedness"), ""),
    "relevance": (_("Relevance"), ""),
    "similarity": (_("Similarity"), ""),
    "coherence": (_("Coherence"), ""),
    "fluency": (_("Fluency"), ""),
    "policy_compliance": (_("Policy compliance"), ""),
    "professionalism": (_("Professionalism"), ""),
    "language_accuracy": (_("Accuracy in the target language"), ""),
    # Actions
    "pass": (pgettext_lazy("action", "Pass"), "good"),
    "correct": (pgettext_lazy("action", "Correct"), "info"),
    "flag": (pgettext_lazy("action", "Flag"), "warn"),
    "hold": (pgettext_lazy("action", "Hold"), "bad"),
    "block": (pgettext_lazy("action", "Block"), "bad"),
    # Risks
    "low": (_("Low"), ""),
    "medium": (_("Medium"), "warn"),
    "high": (_("High"), "bad"),
    # Decisions
    "approve": (_("Approved"), "good"),
    "edit": (_("Edited"), "info"),
    "reject": (_("Rejected"), "bad"),
    "escalate": (_("Escalated"), "warn"),
    # Rules and gates
    "draft": (_("Draft"), ""),
    "shadow": (_("Shadow"), "info"),
    "live": (_("Live"), "good"),
    "enforce": (_("Enforced"), "good"),
    # Changes, and the rows that they change
    "term": (_("Term"), ""),
    "rule": (_("Rule"), ""),
    "work": (_("Document"), ""),
    "policy": (_("Policy"), ""),
    "lookup": (_("Lookup"), ""),
    "judge": (_("Judge"), ""),
    "rubric": (_("Rubric"), ""),
    "added": (_("Added"), "good"),
    "changed": (_("Changed"), "info"),
    "removed": (_("Removed"), "bad"),
}


def label_of(word: str) -> StrOrPromise:
    return WORDS[word][0] if word in WORDS else word.replace("_", " ")


def tone_of(word: str) -> str:
    return WORDS[word][1] if word in WORDS else ""


def choices_of(words: Iterable[str]) -> list[tuple[str, StrOrPromise]]:
    return [(str(word), label_of(word)) for word in words]
