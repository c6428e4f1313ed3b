"""Each form edits some of a policy's settings. A field's name is the dotted path of its setting."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from reviewapp.feedback.policy.fields import Percent, Words, clock, one_of
from reviewapp.feedback.policy.labels import LANGUAGES, SITUATIONS, THEMES
from reviewapp.pages.vocabulary import label_of
from verification.policy import Action, Policy, Risk
from verification.policy.settings import GRADUAL_ROLLOUT
from verification.policy.table import Situation
from verification.text.languages import language

Fields = dict[str, forms.Field]


def flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        yield from flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


class SettingsForm(forms.Form):
    """Once valid, `settings` holds what `change_policy` takes."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    reason = forms.CharField(label=_("Reason for the change"), required=False, max_length=500)

    def __init__(self, policy: Policy, data: Any = None) -> None:
        super().__init__(data, initial=dict(flattened(policy.to_json()), version=policy.version))
        self.policy, self._sections = policy, self.sections()
        for fields in self._sections.values():
            self.fields |= fields

    def sections(self) -> dict[str, Fields]:
        raise NotImplementedError

    @property
    def section(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[name] for name in fields] for title, fields in self._sections.items()}

    def clean(self) -> None:
        self.settings: dict[str, Any] = {}
        for path in (name for fields in self._sections.values() for name in fields if not self.errors):
            *holders, name = path.split(".")
            holder = self.settings
            for key in holders:
                holder = holder.setdefault(key, {})
            if (value := self.cleaned_data[path]) != "":
                holder[name] = value
        try:
            self.settings = {
                name: value
                for name, value in self.policy.changed(self.settings).to_json().items()
                if name in self.settings
            }
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class PolicyForm(SettingsForm):
    def sections(self) -> dict[str, Fields]:
        return {
            "risk": _risk(),
            "table": _table(),
            "doubt": _doubt(),
            "queue": _queue(),
            "hours": _hours(),
            "texts": _texts(),
        }

    def table_rows(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [(label, [self[f"table.{row}.{risk}"] for risk in Risk]) for row, label in SITUATIONS.items()]


class RolloutForm(SettingsForm):
    PRESETS: dict[str, dict[str, object]] = {
        "shadow": {"mode": "shadow"},
        "gradual": {"mode": "enforce", "enforced_share": GRADUAL_ROLLOUT},
        "everyone": {"mode": "enforce", "enforced_share": dict.fromkeys(Risk, 1.0)},
    }

    def sections(self) -> dict[str, Fields]:
        modes = [("enforce", _("Enforce")), ("shadow", _("Shadow: check everything, change nothing"))]
        shares = {f"enforced_share.{risk}": Percent(_by_risk(_("Users enforced (%)"), risk)) for risk in Risk}
        sample = Percent(_("Shadow findings sampled into review (%)"))
        return {
            "all": {
                "mode": forms.ChoiceField(label=_("Mode"), choices=modes, widget=forms.RadioSelect),
                **shares,
                "shadow_sample": sample,
            }
        }


class TuningForm(SettingsForm):
    def sections(self) -> dict[str, Fields]:
        return {"all": {"review_from": forms.FloatField(required=False, min_value=0, max_value=1)}}


def _by_risk(label: Any, risk: Risk) -> Any:
    return format_lazy("{} · {}", label, label_of(risk))


def _risk() -> Fields:
    separate = _("Separate them with |")
    return {
        "base_risk": one_of(_("Every answer starts at"), Risk),
        **{f"risk_themes.{theme}": one_of(label, Risk) for theme, label in THEMES.items()},
        "high_risk_words": Words(_("More words of high risk"), separate),
        "medium_risk_words": Words(_("More words of medium risk"), separate),
    }


def _table() -> Fields:
    fields: Fields = {}
    for row, label in SITUATIONS.items():
        actions = [action for action in Action if action is not Action.CORRECT or row is Situation.CORRECTABLE]
        fields |= {f"table.{row}.{risk}": one_of(_by_risk(label, risk), actions) for risk in Risk}
    for field in fields.values():
        field.widget.attrs["aria-label"] = field.label
    return fields


def _doubt() -> Fields:
    return {
        **{f"tolerated_share.{risk}": Percent(_by_risk(_("Tolerated share of claims (%)"), risk)) for risk in Risk},
        "sure_from": Percent(_("An estimate is sure from (%)")),
        "anchor_confidence": Percent(_("An anchor can prove an error from (%)")),
    }


def _queue() -> Fields:
    risks = [(risk.value, label_of(risk)) for risk in Risk]
    always = _("Holds, gates and complaints are queued regardless.")
    return {
        "pass_sample": Percent(_("Passed answers sampled (%)")),
        "correct_sample": Percent(_("Corrected answers sampled (%)")),
        "flag_sample": Percent(_("Other flagged answers sampled (%)")),
        "daily_review_budget": forms.IntegerField(
            label=_("Review budget a day"), min_value=0, max_value=10**7, help_text=always
        ),
        "budget_for_samples": Percent(_("Budget kept for samples (%)")),
        "hold_minutes": forms.IntegerField(label=_("A hold runs out after (minutes)"), min_value=1, max_value=43_200),
        "overdue_minutes": forms.IntegerField(
            label=_("An item is overdue after (minutes)"), min_value=1, max_value=43_200
        ),
        "two_reviewers": forms.MultipleChoiceField(
            label=_("Risks that need two reviewers"), choices=risks, required=False, widget=forms.CheckboxSelectMultiple
        ),
    }


def _hours() -> Fields:
    return {
        "staffed_hours.days": forms.TypedMultipleChoiceField(
            label=_("Staffed days"), choices=WEEKDAYS_ABBR, coerce=int, widget=forms.CheckboxSelectMultiple
        ),
        "staffed_hours.opens": clock(_("Shift starts")),
        "staffed_hours.closes": clock(_("Shift ends")),
        "staffed_hours.time_zone": forms.CharField(
            label=_("Time zone"), max_length=64, help_text="Asia/Shanghai, Europe/Berlin"
        ),
    }


def _texts() -> Fields:
    kinds = {"hold": _("When an answer is held"), "fallback": _("When an answer is blocked")}
    return {
        f"{kind}_texts.{code}": forms.CharField(
            label=format_lazy("{} · {}", label, name),
            required=False,
            max_length=1000,
            widget=forms.Textarea({"rows": 2, "lang": code, "placeholder": language(code).message("notes", kind)}),
        )
        for code, name in LANGUAGES.items()
        for kind, label in kinds.items()
    }
