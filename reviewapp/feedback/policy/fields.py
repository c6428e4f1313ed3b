from typing import Any

from django import forms
from django_stubs_ext import StrOrPromise

from anchors.models.entry import LIST_SEPARATOR, split_list
from reviewapp.pages.vocabulary import label_of


class Percent(forms.FloatField):
    """A share, typed as a percentage."""

    def __init__(self, label: StrOrPromise, help_text: StrOrPromise = "") -> None:
        super().__init__(label=label, help_text=help_text, min_value=0, max_value=100)

    def prepare_value(self, value: Any) -> Any:
        return f"{value * 100:g}" if isinstance(value, int | float) else value

    def clean(self, value: Any) -> float:
        return round(float(super().clean(value)) / 100, 8)


class Words(forms.CharField):
    def __init__(self, label: StrOrPromise, help_text: StrOrPromise = "") -> None:
        super().__init__(
            label=label, help_text=help_text, required=False, max_length=5000, widget=forms.Textarea({"rows": 1})
        )

    def prepare_value(self, value: Any) -> Any:
        return f" {LIST_SEPARATOR} ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(split_list(super().clean(value).replace("\n", LIST_SEPARATOR)))


def one_of(label: StrOrPromise, words: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[(str(word), label_of(word)) for word in words])


def clock(label: StrOrPromise) -> forms.TimeField:
    return forms.TimeField(label=label, widget=forms.TimeInput({"type": "time"}))
