"""A pasted answer goes through the real engine and policy. Nothing is stored."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import APIException

from anchors.models import GENERAL
from reviewapp.accounts.models import User
from reviewapp.intake import limits
from reviewapp.intake.documents import parse_json
from reviewapp.intake.orders import Order, OrderReader
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.forms import DateInput, Paragraphs, domain_choices
from reviewapp.pipeline.checking import check
from reviewapp.submissions.models import new_id


class Trial(forms.Form):
    query = Paragraphs(label=_("Query"), required=False, max_length=limits.QUERY.most, rows=2)
    response = Paragraphs(label=_("Answer"), max_length=limits.RESPONSE.most)
    context = Paragraphs(
        label=_("Context"),
        required=False,
        max_length=limits.CONTEXT.most,
        help_text=_("What the chatbot retrieved: JSON, or passages with a blank line between them."),
    )
    domain = forms.ChoiceField(label=_("Domain"), initial=GENERAL)
    as_of = forms.DateField(label=_("As of"), required=False, widget=DateInput())

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.fields["domain"].choices = domain_choices(user)  # type: ignore[attr-defined]

    def clean_context(self) -> list[Any]:
        text = self.cleaned_data["context"]
        with suppress(APIException):
            if isinstance(document := parse_json(text.encode()), list | dict):
                return document if isinstance(document, list) else [document]
        return re.split(r"\n\s*\n", text) if text else []

    def clean(self) -> None:
        if self.errors:
            return
        try:
            order = OrderReader().read(self.cleaned_data | {"metadata": {"domain": self.cleaned_data["domain"]}})
        except APIException as error:
            raise forms.ValidationError(_("The API would refuse this: %s") % error.detail) from None
        self.order: Order = replace(order, deadline_ms=limits.DEADLINE_MS.most)


@page()
def playground(request: PageRequest) -> HttpResponse:
    trial = Trial(request.POST or None, request.user)
    context: dict[str, Any] = {"trial": trial}
    if trial.is_valid():
        answer, checked = trial.order.answer, check(trial.order, str(new_id()))
        context |= {"text": answer, "domain": answer.domain, "result": checked.to_json()}
    return render(request, "item/playground.html", context)
