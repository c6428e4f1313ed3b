from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates
from django.utils.translation import gettext_lazy as _

from anchors.models import Domain
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role


class Renderer(DjangoTemplates):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"

    def get_template(self, template_name: str) -> Any:
        """Django's own select includes two templates for each option, which is a fifth of a page's time."""
        is_select = template_name == forms.Select.template_name
        return super().get_template("components/select.html" if is_select else template_name)


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class Paragraphs(forms.CharField):
    def __init__(self, *, rows: int = 4, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return with_plain_line_ends(super().to_python(value) or "")


class DomainsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        super().__init__(
            label=_("Domains"),
            required=False,
            choices=lambda: Domain.objects.values_list("name", "name"),
            help_text=_("With none ticked: every domain, future ones included."),
        )


def with_plain_line_ends(text: str) -> str:
    """Browsers send every line end as CR LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def domain_choices(user: User, *roles: Role) -> list[tuple[str, str]]:
    """The domains in which this person has one of the roles."""
    names = Domain.objects.order_by("name").values_list("name", flat=True)
    return [(name, name) for name in names if user.has_role(*roles, domain=name)]
