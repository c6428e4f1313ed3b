import json
import time
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.lookups.fetching import PATIENT_SECONDS, call_for
from reviewapp.lookups.forms import LookupForm, TrialForm, mapping_forms
from reviewapp.lookups.models import Lookup
from reviewapp.lookups.reading import rows_of
from reviewapp.lookups.ready_made import OPENFDA, OPENFDA_MAPPINGS
from reviewapp.lookups.saving import remove_lookup, save_lookup
from reviewapp.lookups.triggers import need_for
from reviewapp.outbound.client import send
from reviewapp.outbound.replies import CallFailed, Reply
from reviewapp.pages.access import PageRequest, page

_SPARE_ROWS = 3
_SHOWN = 4000


@page(Role.ADMIN, everywhere=True)
def lookups(request: PageRequest) -> HttpResponse:
    found = list(Lookup.objects.all())
    offered = all(lookup.name != OPENFDA["name"] for lookup in found)
    return render(request, "lookups/lookups.html", {"lookups": found, "offers_openfda": offered})


@page(Role.ADMIN, everywhere=True)
def edit(request: PageRequest, pk: int | None = None, *, openfda: bool = False) -> HttpResponse:
    lookup, data = get_object_or_404(Lookup, pk=pk) if pk else Lookup(), request.POST or None
    ready = OPENFDA_MAPPINGS if openfda and not data else []
    form, trial_form = LookupForm(data, instance=lookup, initial=OPENFDA if ready else {}), TrialForm(data)
    rows = mapping_forms(len(ready) + _SPARE_ROWS)(data, instance=lookup, initial=ready)
    context: dict[str, Any] = {"form": form, "rows": rows, "trial_form": trial_form, "name": lookup.name, "pk": pk}
    if all([form.is_valid(), rows.is_valid(), trial_form.is_valid()]):
        lookup.mappings = [row.instance for row in rows if row.cleaned_data and row not in rows.deleted_forms]
        if "test" not in request.POST:
            save_lookup(lookup, lookup.mappings, request.user, form.audit_details())
            messages.success(request, _("Saved. It applies from the next answer on."))
            return redirect("lookups")
        record(request.user, "lookup.tested", domain=lookup.domain_id, details=form.audit_details())
        context["trial"] = _trial(lookup, **trial_form.cleaned_data)
    return render(request, "lookups/lookup.html", context)


@page(Role.ADMIN, everywhere=True)
@require_POST
def remove(request: PageRequest, pk: int) -> HttpResponse:
    remove_lookup(get_object_or_404(Lookup, pk=pk), request.user)
    return redirect("lookups")


def _trial(lookup: Lookup, anchor: str, user_id: str) -> dict[str, Any]:
    """It passes by the cache and the breaker, and waits longer than an answer would."""
    if (need := need_for(lookup, [anchor], user_id)) is None:
        return {
            "failure": _("Enter a name that the source takes, and a user_id if the lookup is of a customer's data.")
        }
    trial: dict[str, Any] = {"url": need.url}
    try:
        call, start = call_for(need, PATIENT_SECONDS), time.perf_counter()
        reply = send(call)
        ms = round(1000 * (time.perf_counter() - start))
        trial |= {"ms": ms, "slow": ms > lookup.timeout_ms, "status": reply.status, "body": _excerpt(reply, lookup)}
        return trial | {"rows": rows_of(reply, need)}
    except CallFailed as failure:
        return trial | {"failure": failure}


def _excerpt(reply: Reply, lookup: Lookup) -> str:
    """Only of a good reply: error pages tend to repeat the request, with its secret."""
    if not reply.ok:
        return ""
    text, secret = json.dumps(reply.json(), ensure_ascii=False, indent=1), lookup.secret.reveal()
    return (text.replace(secret, repr(lookup.secret)) if secret else text)[:_SHOWN].encode(errors="replace").decode()
