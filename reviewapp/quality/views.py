from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.judge.models import Endpoint
from reviewapp.outbound.configured import Announcement
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.forms import DomainsField
from reviewapp.quality.models import Rubric
from reviewapp.quality.rubrics import SHIPPED, all_rubrics


class RubricForm(forms.ModelForm[Rubric]):
    domains = DomainsField()

    class Meta:
        model = Rubric
        fields = ["name", "needs", "instructions", "enabled", "domains"]


@page(Role.ADMIN, everywhere=True)
def rubrics(request: PageRequest) -> HttpResponse:
    judged = Endpoint.objects.filter(scores_quality=True).exists()
    return render(request, "quality/rubrics.html", {"rubrics": all_rubrics().values(), "judged": judged})


@page(Role.ADMIN, everywhere=True)
def edit(request: PageRequest, name: str = "") -> HttpResponse:
    rubric = all_rubrics().get(name)
    if name and rubric is None:
        raise Http404
    if "remove" in request.POST:
        return _change(request, name, "removed", Rubric.objects.filter(pk=name).delete)
    form = RubricForm(request.POST or None, instance=rubric)
    form.fields["name"].disabled = bool(name)
    if form.is_valid():
        return _change(request, form.instance.name, "changed" if name else "added", form.save)
    return render(request, "quality/rubric.html", {"form": form, "name": name, "shipped": name in SHIPPED})


def _change(request: PageRequest, name: str, action: str, write: Callable[[], object]) -> HttpResponse:
    def save(_revision: object) -> None:
        write()
        stored = Rubric.objects.filter(pk=name).values().first()
        record(request.user, f"rubric.{action}", Rubric(name=name), details=stored)

    Announcement(noun="rubric", action=action).apply(request.user, name, then=save)
    messages.success(request, _("Saved. It applies from the next answer on."))
    return redirect("rubrics")
