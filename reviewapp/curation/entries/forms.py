from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from anchors.models import Domain, Entry
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.curation.entries.tables import Table
from reviewapp.pages.forms import DateInput, domain_choices

_LISTS = ("value", "aliases", "attribute_aliases")
_DATES = ("updated", "adopted", "valid_from", "valid_until")


class EntryForm(forms.ModelForm[Entry]):
    reason = forms.CharField(label=_("Reason for this change"), required=False, max_length=500)
    based_on = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def clean(self) -> None:
        if self.instance.pk and self.cleaned_data.get("based_on") != self.instance.revision_id:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["based_on"] = self.instance.revision_id
            raise forms.ValidationError(
                _("Somebody has changed this since you opened it; see its history. Save again to replace their change.")
            )


def entry_form(table: Table, user: User, data: Any, entry: Entry | None, initial: dict[str, Any]) -> EntryForm:
    widgets: dict[str, Any] = dict.fromkeys(_LISTS, forms.TextInput) | dict.fromkeys(_DATES, DateInput)
    fields = [*table.fields, "valid_from", "valid_until", "domain"]
    factory = forms.modelform_factory(table.model, EntryForm, fields, widgets=widgets)
    form = factory(data, instance=entry, initial={"based_on": entry.revision_id} if entry else initial)
    domains = within_scope(Domain.objects.all(), user, Role.CURATOR, path="name")
    form.fields["domain"] = forms.ModelChoiceField(domains, label=_("Domain"), empty_label=None)
    form.initial.setdefault("domain", "general")
    return form  # type: ignore[return-value]


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    files = forms.Field(  # type: ignore[assignment]
        label=_("Files"),
        widget=SeveralFiles,
        help_text=_("Tables (CSV, TSV, XLSX, JSON Lines), documents (PDF, DOCX, Markdown, HTML, text) or zips."),
    )
    domain = forms.ChoiceField(label=_("Domain"), required=False)

    def __init__(self, user: User, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files)
        choices = [("", _("As each row says")), *domain_choices(user, Role.CURATOR)]
        self.fields["domain"].choices = choices  # type: ignore[attr-defined]
