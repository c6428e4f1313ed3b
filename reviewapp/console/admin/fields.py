from django import forms
from django.utils.translation import gettext_lazy as _

from anchors.models import Domain


class DomainsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        super().__init__(
            label=_("Domains"),
            required=False,
            choices=lambda: Domain.objects.values_list("name", "name"),
            help_text=_("With none ticked: every domain, future ones included."),
        )
