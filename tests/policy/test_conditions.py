import pytest

from verification.knowledge.conditions import Condition
from verification.knowledge.rules import rule_from_json, rule_to_json, shipped_rules


def leaf(field, op, value=None):
    return {"field": field, "op": op, "value": value}


OVER_500 = leaf("metadata.amount", "gt", 500)


@pytest.mark.parametrize(
    ("sent", "outcome"),
    [
        *((amount, True) for amount in (620, 500.01, "620", " 620 ", "1,200.50", "¥620", "620元", "６２０", 1e21)),
        *((amount, False) for amount in (500, "500.00", -900, None, "")),
        *((amount, None) for amount in ("plenty", "1.299,00", "NaN", float("inf"), True, {"value": 620})),
    ],
)
def test_a_number_counts_however_it_is_sent_and_anything_else_cannot_be_evaluated(sent, outcome):
    assert Condition(OVER_500).holds({"metadata": {"amount": sent}}) is outcome


@pytest.mark.parametrize(
    ("tree", "outcome"),
    [
        ({"all": [OVER_500, leaf("text", "contains", "refund")]}, None),
        ({"all": [OVER_500, leaf("text", "contains", "lawsuit")]}, False),
        ({"any": [OVER_500, leaf("text", "contains", "refund")]}, True),
        ({"any": [OVER_500, leaf("text", "contains", "lawsuit")]}, None),
        ({"not": OVER_500}, None),
    ],
)
def test_an_unreadable_value_matters_only_where_the_outcome_rests_on_it(tree, outcome):
    assert Condition(tree).holds({"text": "a refund", "metadata": {"amount": "plenty"}}) is outcome


@pytest.mark.parametrize(
    ("tree", "outcome"),
    [
        (leaf("text", "contains", ["FRAUD"]), True),
        (leaf("text", "contains", ["frau"]), False),
        (leaf("text", "contains", ["frau*"]), True),
        (leaf("text", "contains", ["欺詐"]), True),
        (leaf("text", "contains", [".*"]), False),
        (leaf("text", "matches", "欺诈.{0,3}fraud"), True),
        (leaf("metadata.tags", "eq", "VIP"), True),
        (leaf("metadata.tags", "ne", "vip"), False),
        (leaf("metadata.tags", "ne", "staff"), True),
        (leaf("metadata.lines.count", "in", [2, 3]), True),
        (leaf("metadata.missing", "exists"), False),
        (leaf("metadata.missing", "ne", "x"), False),
    ],
)
def test_operators(tree, outcome):
    fields = {"text": "涉嫌欺诈即fraud行为", "metadata": {"tags": ["new", "vip"], "lines": [{"count": "3"}]}}
    assert Condition(tree).holds(fields) is outcome


def test_a_pattern_that_would_backtrack_for_ever_finishes():
    assert Condition(leaf("text", "matches", "(a+)+$")).holds({"text": "a" * 50_000 + "!"}) is False


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"when": leaf("text", "matches", "(open")}, "not valid RE2"),
        ({"when": leaf("text", "matches", r"\pL{900}")}, "too large"),
        ({"when": leaf("text", "eval", "1")}, "unknown op"),
        ({"when": leaf("text", "gt", "many")}, "needs a number"),
        ({"when": leaf("reponse", "exists")}, "unknown field 'reponse'"),
        ({"when": {"all": []}}, "a condition is"),
        ({"when": "__import__('os')"}, "a condition is"),
        ({"action": "pass"}, "flag, hold or block"),
        ({"action": None}, "each gate needs"),
        ({"acton": "hold"}, "unknown key 'acton'"),
        ({"status": "on"}, "status"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        rule_from_json({"name": "g", "kind": "gate", "action": "hold", "when": OVER_500} | change)


def test_shipped_rules_survive_a_round_trip():
    assert [rule_from_json(rule_to_json(rule)) for rule in shipped_rules()] == shipped_rules()
