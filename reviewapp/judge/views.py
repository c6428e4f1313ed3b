import time
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.judge.chat import ask
from reviewapp.judge.claims import CLAIMS, material_of, read_opinions
from reviewapp.judge.models import Endpoint
from reviewapp.outbound.configured import Announcement
from reviewapp.outbound.forms import ConnectionForm
from reviewapp.outbound.replies import CallFailed
from reviewapp.pages.access import PageRequest, page
from reviewapp.pages.forms import DomainsField
from verification.findings import Verdict
from verification.knowledge.judge import Question

_TRIAL = {
    "You can keep a book for three weeks.": Verdict.SUPPORTED,
    "A late book costs 50 cents a day.": Verdict.CONTRADICTED,
    "会员可免费使用停车场。": Verdict.UNSUPPORTED,
}
_QUESTION = Question(tuple(_TRIAL), ("Books are lent for 21 days.", "A late book costs 20 cents a day."), "")


class EndpointForm(ConnectionForm[Endpoint]):
    domains = DomainsField()
    field_order = ["url", "model", "new_secret", "forget_secret"]

    class Meta:
        model = Endpoint
        fields = ["url", "model", "reply_format", "seconds", "rate", "checks_claims", "scores_quality", "domains"]


@page(Role.ADMIN, everywhere=True)
def judge(request: PageRequest) -> HttpResponse:
    form = EndpointForm(request.POST or None, instance=Endpoint.objects.first())
    context: dict[str, Any] = {"form": form, "stored": Endpoint.objects.first()}
    if form.is_valid():
        if "test" not in request.POST:
            _save(form, request)
            return redirect("judge")
        context["trial"] = _trial(form.instance)
    return render(request, "judge/judge.html", context)


def _save(form: EndpointForm, request: PageRequest) -> None:
    def save(_revision: object) -> None:
        record(request.user, "judge.changed", form.save(), details=form.audit_details())

    Announcement(noun="judge").apply(request.user, form.instance.model, then=save)
    form.instance.guard.reset()
    messages.success(request, _("Saved. It applies from the next answer on."))


def _trial(endpoint: Endpoint) -> dict[str, Any]:
    start = time.perf_counter()
    try:
        opinions = read_opinions(ask(endpoint, CLAIMS, material_of(_QUESTION), endpoint.seconds), _QUESTION)
    except CallFailed as failure:
        return {"failure": failure}
    rows = [(claim, right, opinion) for (claim, right), opinion in zip(_TRIAL.items(), opinions, strict=True)]
    right = all(opinion and opinion.verdict is right for _claim, right, opinion in rows)
    return {"rows": rows, "right": right, "lines": _QUESTION.lines, "ms": round(1000 * (time.perf_counter() - start))}
