"""A lesson as a ChangeSet over the knowledge as it stands now."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.translation import gettext as _

from anchors.changes import ChangeSet, Conflict
from anchors.models import Entry, Fact, Rule, Term
from anchors.models.entry import LIST_SEPARATOR, split_list
from verification.knowledge import records
from verification.learning.lessons import Lesson, LessonKind


def stored_row[Row: Entry](model: type[Row], reference: str) -> Row | None:
    found: Row | None = model.objects.filter(pk=reference.partition(":")[2]).first()
    return found


def replaced_rows(lesson: Lesson) -> Iterator[Entry | None]:
    for model, record in ((Fact, lesson.fact), (Term, lesson.term), (Rule, lesson.rule)):
        if record and record.reference:
            yield stored_row(model, record.reference)


def changes_for(lesson: Lesson, domain: str) -> ChangeSet:
    """Raises Conflict if a row that it would change is gone."""
    rows: list[Entry] = []
    if lesson.fact:
        rows.append(_fact(lesson.fact, domain))
    if lesson.term:
        rows.append(_term(lesson.term, domain))
    if lesson.rule and lesson.kind is LessonKind.DEMOTION:
        rows.append(rule := _existing(Rule, lesson.rule.reference))
        rule.status = lesson.rule.status.value
    elif lesson.rule:
        rows.append(Rule.from_record(lesson.rule))
    retired = (stored_row(Rule, reference) for reference in lesson.retires)
    return ChangeSet.diff(rows, [row for row in retired if row and row.domain_id == domain])


def _existing[Row: Entry](model: type[Row], reference: str) -> Row:
    if row := stored_row(model, reference):
        return row
    raise Conflict(_("What this proposal would change has been deleted since."))


def _fact(fact: records.Fact, domain: str) -> Fact:
    row = _existing(Fact, fact.reference) if fact.reference else Fact(domain_id=domain)
    for name in ("subject", "attribute", "value", "unit", "condition", "source"):
        setattr(row, name, getattr(fact, name))
    row.updated = timezone.localdate()
    return row


def _term(term: records.Term, domain: str) -> Term:
    row = _existing(Term, term.reference) if term.reference else Term(domain_id=domain, term=term.term, type=term.type)
    row.aliases = LIST_SEPARATOR.join(dict.fromkeys((*split_list(row.aliases), *term.aliases)))
    return row
