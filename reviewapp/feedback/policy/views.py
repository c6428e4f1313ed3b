from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from anchors.changes import Conflict
from anchors.models import Domain
from reviewapp.accounts.roles import Role
from reviewapp.feedback.backtests.running import start_backtest
from reviewapp.feedback.backtests.views import show_started
from reviewapp.feedback.policy.forms import PolicyForm, RolloutForm, SettingsForm, flattened
from reviewapp.pages.access import PageRequest, go_to, page, require
from reviewapp.pages.forms import domain_choices
from reviewapp.policies.models import PolicyVersion
from reviewapp.policies.store import change_policy, settings_for
from verification.policy import default_policy

_SHOWN_VERSIONS = 50


@page(Role.ADMIN)
@require_GET
def policies(request: PageRequest) -> HttpResponse:
    listed = [(domain, settings_for(domain)) for domain, _label in domain_choices(request.user, Role.ADMIN)]
    return render(request, "feedback/policies.html", {"listed": listed})


@page(Role.ADMIN)
def policy(request: PageRequest, domain: str) -> HttpResponse:
    return edit_policy(request, domain, PolicyForm, "policy")


@page(Role.ADMIN)
def rollout(request: PageRequest, domain: str) -> HttpResponse:
    if preset := RolloutForm.PRESETS.get(request.POST.get("preset", "")):
        policy_context(request, domain)
        save_policy(request, domain, preset, "")
        return go_to(request, "rollout", domain)
    return edit_policy(request, domain, RolloutForm, "rollout")


@page(Role.ADMIN)
@require_GET
def versions(request: PageRequest, domain: str) -> HttpResponse:
    context = policy_context(request, domain)
    stored = list(PolicyVersion.objects.filter(domain=domain).order_by("-number")[: _SHOWN_VERSIONS + 1])
    defaults = PolicyVersion(number=0, settings=default_policy(domain).to_json())
    pairs = list(pairwise([*stored, defaults]))[:_SHOWN_VERSIONS]
    return render(
        request, "feedback/versions.html", context | {"listed": [(new, _differences(old, new)) for new, old in pairs]}
    )


@page(Role.ADMIN)
@require_POST
def restore(request: PageRequest, domain: str, number: int) -> HttpResponse:
    policy_context(request, domain)
    version = PolicyVersion.objects.filter(domain=domain, number=number).first()
    if number and version is None:
        raise Http404
    settings = version.settings if version else default_policy(domain).to_json()
    save_policy(request, domain, settings, _("Restored version %(number)s") % {"number": number})
    return go_to(request, "policy_versions", domain)


def policy_context(request: PageRequest, domain: str) -> dict[str, Any]:
    """Refuses anybody but the domain's admins."""
    require(request.user, Role.ADMIN, domain=domain)
    return {"domain": get_object_or_404(Domain, name=domain).name, "policy": settings_for(domain)}


def edit_policy(
    request: PageRequest, domain: str, kind: type[SettingsForm], route: str, extra: Mapping[str, Any] | None = None
) -> HttpResponse:
    context = policy_context(request, domain)
    form = kind(context["policy"], request.POST or None)
    if form.is_valid() and request.POST.get("do") == "backtest":
        return show_started(request, start_backtest(request.user, domain, policy=form.settings))
    given = form.cleaned_data if form.is_valid() else None
    if given and save_policy(request, domain, form.settings, given["reason"], given["version"]):
        return go_to(request, route, domain)
    template = "feedback/form_errors.html" if request.htmx else f"feedback/{route}.html"
    return render(request, template, {**context, **(extra or {}), "form": form})


def save_policy(
    request: PageRequest, domain: str, settings: Mapping[str, Any], reason: str, based_on: int | None = None
) -> bool:
    try:
        change_policy(domain, dict(settings), request.user, reason, based_on=based_on)
    except Conflict as error:
        messages.error(request, str(error))
        return False
    messages.success(request, _("Saved. It applies to the next answer."))
    return True


def _differences(old: PolicyVersion, new: PolicyVersion) -> list[tuple[str, Any, Any]]:
    before, after = dict(flattened(old.settings)), dict(flattened(new.settings))
    return [(name, before.get(name), after.get(name)) for name in before | after if before.get(name) != after.get(name)]
