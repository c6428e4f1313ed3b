import pytest

from benchmarks.logic import examine
from verification.answer import Answer
from verification.knowledge.base import Knowledge
from verification.knowledge.rules import RuleBook, RuleKind, rule_from_json, rule_to_json, shipped_rules

RULES = [rule for rule in shipped_rules() if rule.kind is RuleKind.CONTRADICTION]


def fires(rule, text):
    alone = rule_from_json(rule_to_json(rule) | {"reference": "this"})
    found, _, _ = examine(Answer(text), Knowledge(rules=RuleBook([alone])))
    return any(finding.evidence[0].reference == "this" for finding in found)


def test_at_least_23_rules_cover_the_five_domains():
    assert len({rule.name for rule in RULES}) >= 23
    assert {rule.domain for rule in RULES} >= {"medical", "legal", "finance", "ecommerce", "technical"}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_matches_its_examples_in_both_languages_and_not_its_counterexamples(rule):
    assert {text.isascii() for text in rule.must_match} == {True, False}
    assert rule.must_not_match
    assert [text for text in rule.must_match if not fires(rule, text)] == []
    assert [text for text in rule.must_not_match if fires(rule, text)] == []
