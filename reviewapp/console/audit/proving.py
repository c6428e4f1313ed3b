from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.roles import Role
from reviewapp.audit.jobs import verify_chain
from reviewapp.audit.verifying import head, read_head
from reviewapp.jobs.models import Job
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.downloads import download


class ProofForm(forms.Form):
    exported = forms.CharField(
        label=_("A head exported earlier"),
        required=False,
        help_text=_("With it, the check also proves that nothing up to that head was cut off or rewritten."),
    )

    def clean_exported(self) -> str:
        exported = self.cleaned_data["exported"]
        if exported and read_head(exported) is None:
            raise forms.ValidationError(_("This is not an exported head, which looks like 1024:9f86d0…"))
        return str(exported)


@page(Role.AUDITOR, everywhere=True)
def proof(request: PageRequest, pk: int | None = None) -> HttpResponse:
    form = ProofForm(request.POST or None)
    if form.is_valid():
        return redirect("proof", verify_chain.enqueue(exported=form.cleaned_data["exported"]).pk)
    job = get_object_or_404(Job, pk=pk, kind=verify_chain.name) if pk else None
    return render(request, "audit/proof.html", {"form": form, "head": head(), "job": job})


@page(Role.AUDITOR, everywhere=True)
def export_head(request: PageRequest) -> HttpResponseBase:
    return download([f"{head()}\n"], f"audit-head-{timezone.localdate()}.txt", "text/plain")
