"""Answers that a curator has approved, offered when their question returns."""

import re

from verification.answer import Answer
from verification.knowledge.rules import Rule, RuleBook, RuleKind
from verification.text.languages import every_pattern
from verification.text.normalise import normalise

_PUNCTUATION = re.compile(r"(?<!\d)[,.:]|[,.:](?!\d)|[\s，。、；;！!？?…~'\"]")


def question_of(query: str) -> str:
    """A query without its greeting, punctuation and letter case."""
    bare = every_pattern("learning", "courtesy").sub(" ", normalise(query).normal)
    return re.sub(" +(?=[一-鿿])|(?<=[一-鿿]) +", "", " ".join(_PUNCTUATION.sub(" ", bare).lower().split()))


def approved_answer(answer: Answer, rules: RuleBook) -> Rule | None:
    if not (candidates := rules.of(RuleKind.ANSWER)):
        return None
    query = normalise(answer.query).normal
    fields = {"query": query, "question": question_of(query), "metadata": answer.metadata, "domain": answer.domain}
    return next((rule for rule in candidates if rule.when.holds(fields)), None)
