"""Lessons from false alarms: another name for a known term, else an exception as narrow as the alarm."""

from dataclasses import replace

from verification.checks.sifting import finding_fields
from verification.findings import Finding, Kind
from verification.inquiry import Inquiry
from verification.knowledge.conditions import Condition
from verification.knowledge.names import name_key
from verification.knowledge.rules import Rule, RuleKind
from verification.learning.lessons import Lesson, LessonKind, Reviewed, key_of, rule_name
from verification.learning.privacy import is_personal
from verification.text.normalise import normalise

_LONGEST_SENTENCE = 600


def from_dismissal(finding: Finding, reviewed: Reviewed, inquiry: Inquiry) -> Lesson | None:
    marked = normalise(finding.span.of(reviewed.answer.response)).normal
    around = (claim for claim in inquiry.claims if inquiry.response.to_original(claim.span).overlaps(finding.span))
    sentence = next((claim.text for claim in around), "")
    if not marked.strip() or not 0 < len(sentence) <= _LONGEST_SENTENCE or is_personal(sentence, reviewed):
        return None
    return _alias(finding, marked, inquiry) or _exception(finding, marked, sentence, reviewed.answer.domain)


def _alias(finding: Finding, marked: str, inquiry: Inquiry) -> Lesson | None:
    dictionary = inquiry.knowledge.dictionary
    term = dictionary.lookup(finding.correction) if finding.kind is Kind.WRONG_ENTITY and finding.correction else None
    if term is None or dictionary.lookup(marked) or name_key(marked) == name_key(term.term):
        return None
    key = key_of(inquiry.answer.domain, "alias", term.term, marked)
    return Lesson(kind=LessonKind.TERM, key=key, term=replace(term, aliases=(*term.aliases, marked)))


def _exception(finding: Finding, marked: str, sentence: str, domain: str) -> Lesson:
    """For the same words, doubted by the same check on the same evidence."""
    fields = finding_fields(finding, marked, sentence)
    pinned = {name: fields[name] for name in ("marked", "sentence", "check", "kind", "evidence")}
    key = key_of(domain, "exception", *pinned.values())
    when = Condition({"all": [{"field": name, "op": "eq", "value": value} for name, value in pinned.items()]})
    rule = Rule(name=rule_name(marked, key), kind=RuleKind.EXCEPTION, domain=domain, when=when, text=sentence)
    return Lesson(kind=LessonKind.EXCEPTION, key=key, rule=rule)
