from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from anchors.models import Rule
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.feedback.rules.conditions import ConditionForm
from reviewapp.feedback.rules.fields import MISTAKE_FIELDS, JsonObjectField, text_field
from reviewapp.pages.forms import domain_choices
from reviewapp.pages.vocabulary import label_of
from verification.knowledge import rules
from verification.knowledge.rules import RuleKind
from verification.text.normalise import fold

_EXAMPLES = ("must_match", "must_not_match")
_MOST_EXAMPLES = 30


def _words(*words: str) -> list[tuple[str, Any]]:
    return [(word, label_of(word)) for word in words]


class RuleForm(forms.Form):
    """With the forms of its conditions. Once valid, `row` is the rule as written, not yet stored."""

    name = forms.CharField(label=_("name"), max_length=200)
    domain = forms.ChoiceField(label=_("Domain"))
    status = forms.ChoiceField(
        label=_("status"),
        choices=_words(*rules.Status),
        help_text=_("In shadow its hits are counted, and change nothing."),
    )
    action = forms.ChoiceField(label=_("Action"), required=False, choices=[("", "–"), *_words("flag", "hold", "block")])
    risk = forms.ChoiceField(
        label=_("Raise the risk to"), required=False, choices=[("", "–"), *_words("medium", "high")]
    )
    review = forms.BooleanField(label=_("Send to a reviewer, whatever the action"), required=False)
    clause = text_field(_("Policy clause"), _("Reviewers see this beside the answer."))
    text = text_field(_("Approved answer"), required=True, rows=4)
    must_match = text_field(_("Answers that it must match"), _("One a line. They are tried with no query or metadata."))
    must_not_match = text_field(_("Answers that it must not match"))

    def __init__(self, user: User, kind: RuleKind, stored: Rule | None, data: Any = None) -> None:
        self.record = record = stored.record() if stored else None
        super().__init__(data, initial=_initial(record))
        self.kind, self.stored = kind, stored
        self.fields["domain"] = forms.ChoiceField(label=_("Domain"), choices=domain_choices(user, Role.CURATOR))
        unused = {RuleKind.GATE: ("action", "risk", "review"), RuleKind.ANSWER: ("text",)}
        for name in (name for owner, names in unused.items() if owner is not kind for name in names):
            del self.fields[name]
        for name in _EXAMPLES if kind in (RuleKind.ANSWER, RuleKind.EXCEPTION) else ():
            del self.fields[name]
        self.fields |= {name: make() for name, make in MISTAKE_FIELDS.items() if kind is RuleKind.MISTAKE}
        names = ("when", "against") if kind is RuleKind.CONTRADICTION else ("when",)
        written = {name: getattr(record, name, None) for name in names}
        self.conditions = {n: ConditionForm(n, None if c == rules.ALWAYS else c, data) for n, c in written.items()}

    def settings(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in _EXAMPLES]

    def examples(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in _EXAMPLES]

    def clean(self) -> None:
        if faults := [str(e) for form in self.conditions.values() for errors in form.errors.values() for e in errors]:
            raise forms.ValidationError(faults)
        if self.errors:
            return
        try:
            self.row = Rule.from_record(rules.rule_from_json(self._as_json()))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        self.row.pk = self.stored.pk if self.stored else None
        if Rule.objects.filter(key=self.row.compute_key()).exclude(pk=self.row.pk).exists():
            self.add_error("name", _("This domain has a rule of this name already."))

    def _as_json(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        mistake = {name: fold(given.pop(name)) for name in MISTAKE_FIELDS if name in given}
        examples = {name: list(filter(None, map(str.strip, given.get(name, "").splitlines()))) for name in _EXAMPLES}
        if sum(map(len, examples.values())) > _MOST_EXAMPLES:
            raise ValueError(_("A rule has at most %(most)s examples.") % {"most": _MOST_EXAMPLES})
        conditions = {name: form.as_tree() for name, form in self.conditions.items()}
        kept = rules.rule_to_json(self.record) if self.record else {}
        whole = kept | given | examples | conditions | {"kind": self.kind.value, "mistake": mistake}
        return {name: value for name, value in whole.items() if value}


def _initial(record: rules.Rule | None) -> dict[str, Any]:
    if record is None:
        return {"status": rules.Status.SHADOW, "action": "hold"}
    examples = {name: "\n".join(getattr(record, name)) for name in _EXAMPLES}
    return rules.rule_to_json(record) | examples | (asdict(record.mistake) if record.mistake else {})


class TestBox(forms.Form):
    prefix = "test"

    query = text_field(_("Query"))
    response = text_field(_("Answer"), rows=3)
    metadata = JsonObjectField(label=_("Metadata"), help_text='{"order_amount": 620}')
