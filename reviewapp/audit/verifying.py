import re

from reviewapp.audit.chain import next_link, seal
from reviewapp.audit.models import Entry, Head


def head() -> Head:
    """Where the chain ends now. Kept elsewhere, its text proves later that nothing up to here was cut or rewritten."""
    seal()
    return Head.objects.filter(pk=1).first() or Head()


def read_head(exported: str) -> Head | None:
    found = re.fullmatch(r"(\d{1,18}):([0-9a-f]{64})?", exported.strip())
    return Head(sequence=int(found[1]), link=found[2] or "") if found else None


def first_break(exported: Head | None = None) -> str | None:
    """What is wrong with the first entry that was changed or removed, or None if the chain is whole."""
    end, expected, link = head(), 1, ""
    for entry in Entry.objects.filter(sequence__lte=end.sequence).order_by("sequence").iterator(2000):
        if entry.sequence != expected:
            return f"Entry {expected} was removed."
        link = next_link(link, entry.content_digest())
        if entry.link != link or entry.digest != entry.content_digest():
            return f"Entry {expected} (id {entry.pk}, {entry.action}) was changed."
        if any(known and known.sequence == expected and known.link != link for known in (exported, end)):
            return f"The chain was rewritten at or before entry {expected}: it no longer leads to the head."
        expected += 1
    last = max(end.sequence, exported.sequence if exported else 0)
    if expected <= last:
        return f"Entry {expected} was removed, with all after it: the chain should reach entry {last}."
    return _past_the_head()


def _past_the_head() -> str | None:
    latest = Entry.objects.filter(sequence__isnull=False).order_by("sequence").values_list("sequence", flat=True).last()
    end = Head.objects.filter(pk=1).first() or Head()  # Read second, as sealing may have moved both on.
    return f"The head was moved back to entry {end.sequence}." if (latest or 0) > end.sequence else None
