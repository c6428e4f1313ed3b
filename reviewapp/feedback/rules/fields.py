"""Form fields that the rule editor and the proposal editor share."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from rest_framework.exceptions import APIException

from reviewapp.intake.documents import parse_json
from reviewapp.intake.faults import describe


def text_field(
    label: StrOrPromise, help_text: StrOrPromise = "", *, required: bool = False, rows: int = 2
) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(label=label, help_text=help_text, required=required, max_length=50_000, widget=widget)


_short = partial(forms.CharField, max_length=300, required=False)

MISTAKE_FIELDS: dict[str, Callable[[], forms.CharField]] = {
    "subject": partial(_short, label=_("subject"), help_text=_("The name that an answer must mention.")),
    "condition": partial(
        _short, label=_("condition"), help_text=_("Such as child, or a region. Separate several with |")
    ),
    "wrong": partial(_short, label=_("Wrong value")),
    "right": partial(_short, label=_("Right value")),
    "said": partial(text_field, _("What was said"), required=True),
    "instead": partial(text_field, _("What to say instead"), _("Other users' results quote this, so keep it general.")),
}


class JsonObjectField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            required=False, max_length=16_000, widget=forms.Textarea({"rows": 2, "class": "code"}), **options
        )

    def prepare_value(self, value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value

    def clean(self, value: Any) -> dict[str, Any]:
        text = super().clean(value)
        try:
            found = parse_json(text) if text else {}
        except APIException as error:
            raise forms.ValidationError(describe(error)) from None
        if not isinstance(found, dict):
            raise forms.ValidationError(_("This must be a JSON object."))
        return found
