"""A section's place on the printed page."""

from django.core.files.storage import default_storage

from anchors.documents.blocks import Place
from anchors.documents.pdf.reader import draw_page
from anchors.models import Section
from verification.text.spans import Span


def marked_lines(section: Section, marked: Span) -> list[Place]:
    """The printed lines that hold these words. With no words, or all of them, the heading's too."""
    places = [Place(*place) for place in section.places or ()]
    if marked.start == 0 and marked.end >= len(section.text):
        return places
    ends = [*(place.offset for place in places[1:]), len(section.text)]
    return [place for place, end in zip(places, ends, strict=False) if place.offset < marked.end and marked.start < end]


def page_picture(section: Section, marked: Span, number: int) -> bytes | None:
    """A PNG, or None if the section is not on that page."""
    if not any(Place(*place).page == number for place in section.places or ()):
        return None
    boxes = [line[2:] for line in marked_lines(section, marked) if line.page == number]
    with default_storage.open(section.document.file) as file:
        return draw_page(file.read(), number, boxes)
