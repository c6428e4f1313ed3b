"""A condition as rows of a form. One that nests more deeply is edited as JSON."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from anchors.models.entry import LIST_SEPARATOR, split_list
from reviewapp.feedback.rules.fields import JsonObjectField
from verification.knowledge.comparisons import as_number
from verification.knowledge.conditions import Condition

Tree = dict[str, Any]

_OPERATORS = {
    "contains": _("contains any of"),
    "not contains": _("contains none of"),
    "matches": _("matches the pattern"),
    "not matches": _("does not match"),
    "eq": _("is"),
    "ne": _("is not"),
    "in": _("is one of"),
    "gt": _("is over"),
    "gte": _("is at least"),
    "lt": _("is under"),
    "lte": _("is at most"),
    "exists": _("is present"),
    "not exists": _("is absent"),
}
_LISTS, _ORDERS = ("contains", "in"), ("gt", "gte", "lt", "lte")
_SPARE_ROWS, _MOST_ROWS = 2, 12


class ConditionForm(forms.Form):
    joined = forms.ChoiceField(label=_("Needs"), choices=[("all", _("all of these")), ("any", _("any of these"))])
    tree = JsonObjectField(label=_("JSON"), help_text=_("If this is filled in, it is used instead of the rows."))

    def __init__(self, prefix: str, condition: Condition | None, data: Any = None) -> None:
        super().__init__(data, prefix=prefix)
        joined, rows = _as_rows(condition.tree) if condition else ("all", [])
        self.initial = {"joined": joined, "tree": condition.tree if condition and not rows else None}
        sent = sum(f"{prefix}-field{index}" in (data or {}) for index in range(_MOST_ROWS))
        self.size = sent or min(_MOST_ROWS, len(rows) + _SPARE_ROWS)
        for index in range(self.size):
            self._add_row(index, rows[index] if index < len(rows) else ("", "contains", ""))

    def _add_row(self, index: int, row: tuple[str, str, str]) -> None:
        listed = forms.TextInput({"list": "condition-fields", "aria-label": _("Field"), "placeholder": _("Field")})
        value = forms.TextInput({"aria-label": _("Value"), "placeholder": _("Value")})
        operator = forms.Select({"aria-label": _("Operator")})
        fields = {
            f"field{index}": forms.CharField(required=False, max_length=200, widget=listed),
            f"op{index}": forms.ChoiceField(required=False, choices=_OPERATORS, widget=operator),
            f"value{index}": forms.CharField(required=False, max_length=10_000, widget=value),
        }
        self.fields |= fields
        self.initial = {**self.initial, **dict(zip(fields, row, strict=True))}

    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"{name}{index}"] for name in ("field", "op", "value")] for index in range(self.size)]

    def as_tree(self) -> Tree | None:
        """Once valid. None if it was left empty."""
        given = self.cleaned_data
        cells = ([given[f"{name}{index}"] for name in ("field", "op", "value")] for index in range(self.size))
        leaves = [_leaf(*row) for row in cells if row[0] or row[2]]
        return given["tree"] or ({given["joined"]: leaves} if len(leaves) > 1 else next(iter(leaves), None))


def _leaf(field: str, operator: str, text: str) -> Tree:
    op = operator.removeprefix("not ")
    leaf: Tree = {"field": field, "op": op}
    if op in _ORDERS and (number := as_number(text)) is not None and abs(number) < 10**15:
        leaf["value"] = int(number) if number == int(number) else float(number)
    elif op != "exists":
        leaf["value"] = list(split_list(text)) if op in _LISTS else text
    return leaf if op == operator else {"not": leaf}


def _as_rows(tree: Tree) -> tuple[str, list[tuple[str, str, str]]]:
    """No rows if they could not give this very condition back."""
    joined = "any" if "any" in tree else "all"
    rows = []
    for node in tree.get(joined, [tree]):
        leaf = node.get("not", node)
        operator, value = f"{'not ' * (leaf is not node)}{leaf.get('op')}", leaf.get("value", "")
        text = f" {LIST_SEPARATOR} ".join(map(str, value)) if isinstance(value, list) else str(value)
        if operator not in _OPERATORS or "\n" in text or _leaf(leaf["field"], operator, text.strip()) != node:
            return joined, []
        rows.append((leaf["field"], operator, text))
    return joined, rows if len(rows) <= _MOST_ROWS else []
