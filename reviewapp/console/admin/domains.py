from django import forms
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from anchors.models import Domain, Fact, Term, Work
from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.pages.access import PageRequest, page
from reviewapp.policies.store import settings_for


class DomainForm(forms.ModelForm[Domain]):
    class Meta:
        model = Domain
        fields = ["name"]
        help_texts = {"name": _("Letters, digits and hyphens. Chatbots send it as metadata.domain, so it is for good.")}

    def clean_name(self) -> str:
        return str(self.cleaned_data["name"].lower())


@page(Role.ADMIN, everywhere=True)
def domains(request: PageRequest) -> HttpResponse:
    form = DomainForm(request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            domain = form.save()
            record(request.user, "domain.created", domain, domain=domain.name)
        return redirect("domains")
    counts = [dict(model.objects.values_list("domain").annotate(Count("pk"))) for model in (Fact, Term, Work)]
    rows = [(d.name, settings_for(d.name), *(count.get(d.name, 0) for count in counts)) for d in Domain.objects.all()]
    return render(request, "admin/domains.html", {"form": form, "rows": rows})
