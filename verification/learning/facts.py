"""A corrected value as a row of the fact table: a new one, or the stored one that the reviewer contradicts."""

from dataclasses import replace

from verification.inquiry import Inquiry
from verification.knowledge.names import name_key
from verification.knowledge.records import Fact
from verification.knowledge.rules import Mistake
from verification.parsing.comparing import Agreement, compare
from verification.parsing.cues import cues_of, share_held
from verification.parsing.statements import Statement, parse_statements
from verification.recall.wordlists import is_han
from verification.text.spans import Span

_SAME_ATTRIBUTE = 0.6


def fact_from(mistake: Mistake, inquiry: Inquiry) -> Fact | None:
    """It has no source, so it can flag an answer but never rewrite one. None if the table has it, or cannot hold it."""
    text = mistake.instead
    value = _place(mistake.right, text)
    statement = next((s for s in parse_statements(text) if s.span.overlaps(value)), None)
    if statement is None or not statement.polarity:
        return None
    for fact in _stored_on_this(statement, mistake, inquiry):
        if _says(fact, mistake.right):
            return None
        if _says(fact, mistake.wrong):
            return replace(fact, value=mistake.right, unit="", source="")
    named = (_place(mistake.subject, text), value)
    cues = [cue for cue in statement.attribute if not any(cue.span.overlaps(span) for span in named)]
    pieces = [cue.span.of(text) for cue in cues]
    attribute = ("" if all(map(is_han, pieces)) else " ").join(pieces)
    if not attribute or _is_a_locator(statement):
        return None
    bare = " ".join(mistake.right.replace(mistake.subject, " ").split())
    return Fact(subject=mistake.subject, attribute=attribute, value=bare, condition=mistake.condition)


def _is_a_locator(statement: Statement) -> bool:
    """An article's number is no attribute of a subject: other sentences rightly cite other articles."""
    return statement.value is not None and statement.value.kind == "locator"


def _place(words: str, text: str) -> Span:
    start = text.find(words)
    return Span(start, start + len(words)) if start >= 0 else Span(0, 0)


def _stored_on_this(statement: Statement, mistake: Mistake, inquiry: Inquiry) -> list[Fact]:
    term = inquiry.knowledge.dictionary.lookup(mistake.subject)
    names = (mistake.subject, term.term, *term.aliases) if term else (mistake.subject,)
    return [
        fact
        for fact in inquiry.knowledge.facts.about(names, inquiry.tools.as_of)
        if name_key(fact.condition) == name_key(mistake.condition)
        and any(
            share_held(cues_of(attribute, inquiry.language), (statement.bag, 1.0)) >= _SAME_ATTRIBUTE
            for attribute in (fact.attribute, *fact.attribute_aliases)
        )
    ]


def _says(fact: Fact, value: str) -> bool:
    stored = f"{fact.value} {fact.unit}"
    stated, known = (next((s for s in parse_statements(text) if s.value), None) for text in (value, stored))
    if stated and known:
        return compare(stated, known, aligned=True).agreement is Agreement.AGREES
    return name_key(value) in name_key(stored)
