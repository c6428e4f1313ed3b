from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from anchors.files import LARGEST_FILE
from reviewapp.accounts.roles import Role
from reviewapp.feedback.policy.forms import TuningForm
from reviewapp.feedback.policy.views import edit_policy, policy_context, save_policy
from reviewapp.feedback.quality.comparison import comparisons
from reviewapp.feedback.quality.go_live import outlook
from reviewapp.feedback.quality.history import History
from reviewapp.feedback.quality.past_logs import load_log, start_loading
from reviewapp.feedback.quality.plot import Plot
from reviewapp.feedback.quality.refits import refit_context, start_refit
from reviewapp.jobs.models import Job
from reviewapp.pages.access import PageRequest, go_to, page
from verification.learning.tuning import curve, point_at

PERIODS = (7, 30, 90, 365)


class LogForm(forms.Form):
    file = forms.FileField(
        label=_("Log file"),
        help_text=_(
            "JSON Lines of requests, or CSV with the columns query, response, and perhaps complaint, time and user_id."
        ),
    )

    def clean_file(self) -> object:
        if self.cleaned_data["file"].size > LARGEST_FILE:
            raise forms.ValidationError(_("it is larger than the limit of 100 MB"))
        return self.cleaned_data["file"]


def _history(request: PageRequest, domain: str) -> History:
    days = next((days for days in PERIODS if request.GET.get("days") == str(days)), 30)
    return History(domain, timedelta(days))


@page(Role.ADMIN)
def tuning(request: PageRequest, domain: str) -> HttpResponse:
    policy, history = policy_context(request, domain)["policy"], _history(request, domain)
    points = curve(history.sample, policy, history.days)
    current = point_at(policy.review_from, history.sample, policy, history.days)
    context = {
        "history": history,
        "periods": PERIODS,
        "plot": Plot(points, current, policy.daily_review_budget),
        "by_verdict": point_at(None, history.sample, policy, history.days),
    }
    return edit_policy(request, domain, TuningForm, "tuning", context)


@page(Role.ADMIN)
def scorer(request: PageRequest, domain: str) -> HttpResponse:
    context = policy_context(request, domain)
    context |= refit_context(domain, context["policy"])
    if request.method != "POST":
        return render(request, "feedback/scorer.html", context)
    if (chosen := request.POST.get("use")) is None:
        start_refit(domain, request.user)
    elif not chosen or (context["offered"] and chosen == str(context["offered"].pk)):
        save_policy(request, domain, {"refit": chosen}, "", context["policy"].version)
    else:
        messages.error(request, _("That refit is no longer on offer."))
    return go_to(request, "scorer", domain)


@page(Role.ADMIN)
def go_live(request: PageRequest, domain: str) -> HttpResponse:
    context, history = policy_context(request, domain), _history(request, domain)
    form = LogForm(request.POST, request.FILES) if request.method == "POST" else LogForm()
    if form.is_valid():
        start_loading(form.cleaned_data["file"], domain, request.user)
        return go_to(request, "go_live", domain)
    loading = Job.objects.filter(kind=load_log.name, payload__domain=domain).order_by("-pk").first()
    if request.htmx:
        return render(request, "feedback/log_progress.html", context | {"loading": loading})
    context |= {"outlook": outlook(history, context["policy"]), "history": history, "periods": PERIODS}
    return render(request, "feedback/go_live.html", context | {"form": form, "loading": loading})


@page(Role.ADMIN)
@require_GET
def comparison(request: PageRequest, domain: str) -> HttpResponse:
    context, history = policy_context(request, domain), _history(request, domain)
    context |= {"comparisons": list(comparisons(history)), "history": history, "periods": PERIODS}
    return render(request, "feedback/comparison.html", context)
