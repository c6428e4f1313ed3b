"""From an empty install to a first verified answer."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from anchors.models import Domain, Fact, Term, Work
from reviewapp.accounts.keys import create_key
from reviewapp.accounts.models import Key, User
from reviewapp.accounts.roles import Role
from reviewapp.intake import limits
from reviewapp.intake.orders import OrderReader
from reviewapp.pages.access import PageRequest, page
from reviewapp.pipeline.accepting import verify
from reviewapp.policies.models import PolicyVersion
from reviewapp.policies.store import change_policy, settings_for
from reviewapp.submissions.models import Submission
from verification.policy import Mode, Risk

_CAREFUL = ("legal", "medical")


class StartForm(forms.Form):
    mode = forms.ChoiceField(
        label=_("In every domain"),
        widget=forms.RadioSelect,
        choices=[
            (Mode.ENFORCE.value, _("Enforce: correct, flag and hold answers from the start")),
            (Mode.SHADOW.value, _("Start in shadow: change no answer, and record what would have been done")),
        ],
    )
    two_reviewers = forms.BooleanField(
        label=_("Ask two reviewers about high-risk answers in legal and medical"),
        required=False,
        help_text=_("Such items then wait until a second person has decided."),
    )

    def __init__(self, data: Any = None) -> None:
        self.policies = {name: settings_for(name) for name in Domain.objects.values_list("name", flat=True)}
        modes = {policy.mode.value for policy in self.policies.values()}
        careful = all(Risk.HIGH in self.policies[name].two_reviewers for name in _CAREFUL)
        super().__init__(data, initial={"mode": modes.pop() if len(modes) == 1 else None, "two_reviewers": careful})

    def save(self, user: User) -> None:
        for name, policy in self.policies.items():
            settings: dict[str, Any] = {"mode": self.cleaned_data["mode"]}
            if name in _CAREFUL and "two_reviewers" in self.changed_data:
                others = [risk for risk in policy.two_reviewers if risk != Risk.HIGH]
                settings["two_reviewers"] = [*others, Risk.HIGH] if self.cleaned_data["two_reviewers"] else others
            change_policy(name, settings, user, gettext("First steps"))


@page(Role.ADMIN, everywhere=True)
def setup(request: PageRequest) -> HttpResponse:
    form = StartForm(request.POST or None)
    if form.is_valid():
        form.save(request.user)
        request.session["chose_mode"] = True
        messages.success(request, gettext("Saved. It applies from the next answer on."))
        return redirect("setup")
    return _show(request, form)


@page(Role.ADMIN, everywhere=True)
@require_POST
def first_key(request: PageRequest) -> HttpResponse:
    return _show(request, StartForm(), create_key("chatbot", by=request.user)[1])


@page(Role.ADMIN, everywhere=True)
@require_POST
def first_answer(request: PageRequest) -> HttpResponse:
    order = OrderReader().read(_example() | {"deadline_ms": limits.DEADLINE_MS.most})
    return redirect("item", verify(order).pk)


def _example() -> dict[str, Any]:
    return {
        "query": gettext("How long will you keep my parcel?"),
        "response": gettext("We keep parcels at the pick-up point for 14 days."),
        "context": [gettext("We keep parcels at the pick-up point for 7 days.")],
    }


def _show(request: PageRequest, form: StartForm, secret: str = "") -> HttpResponse:
    context = {
        "form": form,
        "secret": secret,
        "example": _example(),
        "endpoint": request.build_absolute_uri("/api/v1/verify"),
        "has_mode": request.session.get("chose_mode") or PolicyVersion.objects.exists(),
        "has_knowledge": any(model.objects.exists() for model in (Fact, Term, Work)),
        "has_key": Key.objects.filter(revoked_at=None).exists(),
        "has_answer": Submission.objects.exists(),
        "has_team": User.objects.count() > 1,
    }
    return render(request, "admin/setup.html", context)
