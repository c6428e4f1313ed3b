"""Lessons from false alarms: another name for a known term, else an exception as narrow as the alarm."""

from bisect import bisect_left
from dataclasses import replace
from typing import Any

from verification.checks.sifting import finding_fields
from verification.findings import Finding, Kind
from verification.inquiry import Inquiry
from verification.knowledge.conditions import Condition
from verification.knowledge.names import name_key
from verification.knowledge.records import Term
from verification.knowledge.rules import Rule, RuleKind
from verification.learning.lessons import Lesson, LessonKind, Reviewed, key_of, rule_name
from verification.learning.privacy import is_personal
from verification.text.spans import Span

_LONGEST_SENTENCE = 600


def from_dismissal(finding: Finding, reviewed: Reviewed, inquiry: Inquiry) -> Lesson | None:
    fields = stored_finding_fields(finding, inquiry)
    marked, sentence = fields["marked"], fields["sentence"]
    if not marked.strip() or not 0 < len(sentence) <= _LONGEST_SENTENCE or is_personal(sentence, reviewed):
        return None
    return _alias(finding, marked, inquiry) or _exception(fields, reviewed.answer.domain)


def stored_finding_fields(finding: Finding, inquiry: Inquiry) -> dict[str, Any]:
    """What an exception reads of a finding whose span is in the answer as sent."""
    origins = inquiry.response.origins
    return finding_fields(replace(finding, span=Span(*(bisect_left(origins, edge) for edge in finding.span))), inquiry)


def new_term(words: str, domain: str) -> Lesson:
    return Lesson(kind=LessonKind.TERM, key=key_of(domain, "term", words), term=Term(words))


def _alias(finding: Finding, marked: str, inquiry: Inquiry) -> Lesson | None:
    dictionary = inquiry.knowledge.dictionary
    term = dictionary.lookup(finding.correction) if finding.kind is Kind.WRONG_ENTITY and finding.correction else None
    if term is None or dictionary.lookup(marked) or name_key(marked) == name_key(term.term):
        return None
    key = key_of(inquiry.answer.domain, "alias", term.term, marked)
    return Lesson(kind=LessonKind.TERM, key=key, term=replace(term, aliases=(*term.aliases, marked)))


def _exception(fields: dict[str, Any], domain: str) -> Lesson:
    """For the same words, doubted by the same check on the same evidence."""
    marked, sentence = fields["marked"], fields["sentence"]
    pinned = {name: fields[name] for name in ("marked", "sentence", "check", "kind", "evidence")}
    key = key_of(domain, "exception", *pinned.values())
    when = Condition({"all": [{"field": name, "op": "eq", "value": value} for name, value in pinned.items()]})
    rule = Rule(name=rule_name(marked, key), kind=RuleKind.EXCEPTION, domain=domain, when=when, text=sentence)
    return Lesson(kind=LessonKind.EXCEPTION, key=key, rule=rule)
