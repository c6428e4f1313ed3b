from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from anchors.changes import ChangeSet, Conflict
from anchors.models import Rule
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import within_scope
from reviewapp.curation.applying import apply_changes
from reviewapp.feedback.backtests.running import start_backtest
from reviewapp.feedback.backtests.views import show_started
from reviewapp.feedback.rule_records import RuleRecord, rule_records
from reviewapp.feedback.rules.forms import RuleForm, TestBox
from reviewapp.feedback.rules.trying import Bench, as_live
from reviewapp.pages.access import PageRequest, go_to, page
from reviewapp.pages.filtering import DomainFilters, choice
from reviewapp.pages.paging import paged
from verification.answer import Answer
from verification.knowledge.rules import FIELDS, RuleKind

KINDS = {
    RuleKind.GATE: (_("Gate"), _("Raises the risk or the action of an answer that meets its condition.")),
    RuleKind.FORBIDDEN: (_("Forbidden statement"), _("A sentence that meets its condition is an error.")),
    RuleKind.CONTRADICTION: (_("Contradiction"), _("Two things that cannot both be said of one subject.")),
    RuleKind.MISTAKE: (_("Known mistake"), _("Something that was corrected once, caught in any wording.")),
    RuleKind.EXCEPTION: (_("Exception"), _("A finding that meets its condition is dropped as a false alarm.")),
    RuleKind.ANSWER: (_("Approved answer"), _("Offered whenever its question returns.")),
}


class Filters(DomainFilters):
    roles = (Role.CURATOR,)
    q = forms.CharField(label=_("Search"), required=False, widget=forms.SearchInput)
    domain = choice(_("Domain"))
    kind = choice(_("Kind"), [(kind.value, label) for kind, (label, _about) in KINDS.items()])
    status = choice(_("status"), Rule.Status.choices)


@page(Role.CURATOR)
@require_GET
def rules(request: PageRequest) -> HttpResponse:
    filters = Filters(request.GET, request.user)
    lookups = filters.given
    words = lookups.pop("q", "")
    rows = _visible(request).filter(Q(name__icontains=words) | Q(body__clause__icontains=words), **lookups)
    shown = paged(request, rows.order_by("domain", "kind", "name") if filters.is_valid() else rows.none())
    records = rule_records([row.reference for row in shown])
    listed = [(row, KINDS[RuleKind(row.kind)][0], records.get(row.reference, RuleRecord())) for row in shown]
    return render(request, "feedback/rules.html", {"filters": filters, "page": shown, "listed": listed, "kinds": KINDS})


@page(Role.CURATOR)
def new_rule(request: PageRequest, kind: str) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    return _editor(request, RuleKind(kind), None)


@page(Role.CURATOR)
def rule(request: PageRequest, pk: int) -> HttpResponse:
    stored = get_object_or_404(_visible(request), pk=pk)
    if request.POST.get("do") == "delete":
        apply_changes(ChangeSet.diff(remove=[stored]), request.user)
        messages.success(request, _("Deleted. Its history can bring it back."))
        return go_to(request, "rules")
    return _editor(request, RuleKind(stored.kind), stored)


def _visible(request: PageRequest) -> QuerySet[Rule]:
    rules: QuerySet[Rule] = Rule.objects.all()
    return within_scope(rules, request.user, Role.CURATOR)


def _editor(request: PageRequest, kind: RuleKind, stored: Rule | None) -> HttpResponse:
    data, wanted = request.POST or None, request.POST.get("do")
    form, box = RuleForm(request.user, kind, stored, data), TestBox(data)
    context: dict[str, object] = {
        "form": form,
        "box": box,
        "stored": stored,
        "kind": KINDS[kind],
        "fields": FIELDS[kind],
    }
    if wanted == "backtest" and form.is_valid():
        return _backtest(request, form)
    if wanted == "save" and form.is_valid() and _save(request, form):
        return go_to(request, "rule", form.row.pk)
    if wanted == "test" and form.is_valid():
        context |= _tried(form, box)
    if request.htmx:
        return render(request, "feedback/rule_test.html", context)
    record = rule_records([stored.reference]).get(stored.reference, RuleRecord()) if stored else None
    return render(request, "feedback/rule.html", context | {"record": record})


def _tried(form: RuleForm, box: TestBox) -> dict[str, object]:
    bench = Bench(form.row)
    filled = box.is_valid() and box.cleaned_data["response"]
    outcome = bench.try_on(Answer(**box.cleaned_data, domain=form.row.domain_id)) if filled else None
    return {"outcome": outcome, "examples": list(bench.examples())}


def _backtest(request: PageRequest, form: RuleForm) -> HttpResponse:
    """A rule that is not live yet is tried as if it were. One that is being switched off is tried as switched off."""
    was_live = form.stored and form.stored.status == Rule.Status.LIVE
    row = form.row if was_live else as_live(form.row)
    return show_started(request, start_backtest(request.user, row.domain_id, rule=row.as_json(), pk=row.pk))


def _save(request: PageRequest, form: RuleForm) -> bool:
    if form.row.status == Rule.Status.LIVE:
        for example in (example for example in Bench(form.row).examples() if example.fired != example.wanted):
            message = _("It does not match “%(text)s”.") if example.wanted else _("It matches “%(text)s”.")
            form.add_error("must_match" if example.wanted else "must_not_match", message % {"text": example.text})
    if form.stored and request.POST.get("revision") != str(form.stored.revision_id):
        form.add_error(None, _("Somebody else has changed this rule meanwhile. Saving again overwrites their change."))
    try:
        if not form.errors:
            apply_changes(ChangeSet.diff([form.row]), request.user)
            messages.success(request, _("Saved."))
    except Conflict as error:
        form.add_error(None, str(error))
    return not form.errors
