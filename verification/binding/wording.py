"""A link as a reviewer sees it."""

from verification.binding.features import worst_value
from verification.binding.records import ClaimRecord, Link, Standing, ValueRecord
from verification.findings import Evidence, Origin
from verification.text.languages import Language
from verification.values import Edit

_SOME_LEAD, _TELLING = 0.5, 0.5


def evidence_of(link: Link, language: Language) -> Evidence:
    place = link.source.place
    source = place.passage.title or language.message("facts", "passage", number=place.passage.number)
    return Evidence(Origin.CONTEXT, source, place.line.quote, match_score=round((link.cover + link.back) / 2, 2))


def edit_for(record: ValueRecord) -> Edit | None:
    """None where two sources fit about as well."""
    said, right = record.statement.value, record.rival and record.rival.comparison.right
    return said.restate(right) if said and right and record.lead >= _SOME_LEAD else None


def offered(record: ClaimRecord, language: Language) -> tuple[Edit | None, Evidence] | None:
    """For a claim that is only thought wrong: the line that its worst value conflicts with, and the fix from it."""
    worst = worst_value(record)
    if worst is None or worst.rival is None or worst.standing not in (Standing.CONFLICT, Standing.SWAPPED):
        return None
    computed = worst.coincidence < _TELLING or worst.statement.clause.has("result")
    return None if computed else edit_for(worst), evidence_of(worst.rival, language)
