from django import forms
from django.utils.translation import gettext_lazy as _

from reviewapp.lookups.models import Lookup, Mapping
from reviewapp.outbound.forms import ConnectionForm

_SOURCE = ["name", "domain", "source", "url", "new_secret", "auth", "auth_name", "forget_secret", "enabled"]
_TRIGGERS = ["term_types", "pattern", "sendable"]
_REPLY = ["records", "names", "owner", "not_found", "updated", "may_rewrite"]
_LIMITS = ["timeout_ms", "fresh_seconds", "kept_hours", "rate", "burst"]
_BREAKER = ["failure_percent", "window_seconds", "cooldown_seconds", "probes"]


class LookupForm(ConnectionForm[Lookup]):
    class Meta:
        model = Lookup
        fields = [name for name in (*_SOURCE, *_TRIGGERS, *_REPLY, *_LIMITS, *_BREAKER) if "secret" not in name]
        widgets = {"url": forms.Textarea({"rows": 2, "spellcheck": "false"})}

    def groups(self) -> dict[str, list[forms.BoundField]]:
        groups = {"source": _SOURCE, "triggers": _TRIGGERS, "reply": _REPLY, "limits": [*_LIMITS, *_BREAKER]}
        return {group: [self[name] for name in names if name in self.fields] for group, names in groups.items()}


class TrialForm(forms.Form):
    anchor = forms.CharField(label=_("Name to look up"), required=False, max_length=200)
    user_id = forms.CharField(label=_("Customer's user_id"), required=False, max_length=255)


def mapping_forms(extra: int) -> type[forms.BaseInlineFormSet[Mapping, Lookup, forms.ModelForm[Mapping]]]:
    fields = ["attribute", "value", "unit", "condition", "extract"]
    return forms.inlineformset_factory(
        Lookup, Mapping, fields=fields, extra=extra, min_num=1, validate_min=True, max_num=100, can_delete_extra=False
    )
