"""All that is known of one answer, on a page that prints."""

import json
from collections.abc import Iterator
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import name_of
from reviewapp.audit.models import Entry
from reviewapp.console.audit.withholding import entries_for
from reviewapp.console.item.showing import find_answer
from reviewapp.console.item.timeline import timeline
from reviewapp.pages.access import PageRequest, page
from reviewapp.submissions.models import SubmissionText
from reviewapp.submissions.results import result_of


@page(Role.AUDITOR)
def story(request: PageRequest, id: UUID) -> HttpResponse:
    submission = find_answer(request.user, id, Role.AUDITOR)
    text = getattr(submission, "text", None)
    entries = list(entries_for(request.user).filter(target=name_of(submission)).order_by("pk"))
    context = {
        "submission": submission,
        "domain": submission.domain,
        "text": text,
        "review": getattr(submission, "review", None),
        "result": result_of(submission),
        "runs": submission.runs.select_related("text").defer("text__assessment").order_by("created_at"),
        "timeline": timeline(request.user, submission),
        "entries": entries,
        "altered": altered(text, entries) if text else [],
        "unfolded": True,
    }
    return render(request, "audit/story.html", context)


def altered(text: SubmissionText, entries: list[Entry]) -> list[str]:
    """The chain holds digests. Name each one that no stored text matches any longer."""
    fragments = [text.response[: entry.details["from"]] for entry in entries if entry.action == "submission.grew"]
    stored = {text.digest(words) for words in (*_stored_texts(text), *fragments)}
    recorded = [entry.details.get("digests", {}) for entry in entries]
    # A fallback that was shown in an earlier round is not kept, so of what was shown only the last can be matched.
    shown = [{"shown": digests["shown"]} for digests in recorded if "shown" in digests][-1:]
    expired = text.shown and not text.submission.decision
    wanted = [{name: digest for name, digest in digests.items() if name != "shown"} for digests in recorded]
    pairs = (pair for digests in wanted + ([] if expired else shown) for pair in digests.items())
    return sorted({name for name, digest in pairs if digest not in stored})


def _stored_texts(text: SubmissionText) -> Iterator[str]:
    yield from (text.query, text.response, text.shown)
    for result in text.run_texts.values_list("result", flat=True):
        yield from (result["verified_response"], json.dumps(result["findings"], ensure_ascii=False))
    for words in text.decision_texts.values_list("text", "comment"):
        yield from words
    yield from text.notes.values_list("text", flat=True)
