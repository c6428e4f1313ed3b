"""A stored section with the cited words marked, as text and on its printed page."""

import re
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from anchors.documents.pictures import marked_lines, page_picture
from anchors.models import GENERAL, Section, Work
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.pages.access import PageRequest, page
from verification.text.spans import Span

_REFERENCE = re.compile(r"section:(\w+):(\d+):(\d+-\d+)")
_MARKED = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def passage_url(evidence: dict[str, Any]) -> str:
    found = _REFERENCE.fullmatch(evidence.get("reference") or "")
    return reverse("library:passage", args=found.groups()[:2], query={"marked": found[3]}) if found else ""


def picture_url(evidence: dict[str, Any]) -> str:
    found = _REFERENCE.fullmatch(evidence.get("reference") or "")
    if not found or not evidence.get("page"):
        return ""
    return reverse("library:picture", args=(found[1], found[2], evidence["page"]), query={"marked": found[3]})


@page()
def passage(request: PageRequest, document: str, position: int) -> HttpResponse:
    work, section = _find(request.user, document, position)
    start, end = _marked(request, section)
    context = {
        "work": work,
        "section": section,
        "pieces": (section.text[:start], section.text[start:end], section.text[end:]),
        "marked": f"{start}-{end}",
        "pages": sorted({line.page for line in marked_lines(section, Span(start, end))}),
        "curates": request.user.has_role(Role.CURATOR, domain=work.domain_id) and Work.objects.filter(pk=work.id),
    }
    return render(request, "library/passage.html", context)


@page()
def picture(request: PageRequest, document: str, position: int, number: int) -> HttpResponse:
    section = _find(request.user, document, position)[1]
    if not (png := page_picture(section, _marked(request, section), number)):
        raise Http404
    return HttpResponse(png, content_type="image/png")


def _find(user: User, document: str, position: int) -> tuple[Any, Section]:
    """By the works' history, so that an old finding still shows its source once that has been replaced."""
    section = get_object_or_404(Section.objects.select_related("document"), document=document, position=position)
    for work in Work.history.filter(documents__icontains=section.document_id, revision__number__isnull=False):
        if work.domain_id == GENERAL or user.has_role(domain=work.domain_id):
            return work, section
    raise Http404


def _marked(request: PageRequest, section: Section) -> Span:
    found = _MARKED.fullmatch(request.GET.get("marked", ""))
    return Span(*sorted(map(int, found.groups()))) if found else Span(0, len(section.text))
