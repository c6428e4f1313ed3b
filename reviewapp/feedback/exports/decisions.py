"""Reviewers' last word on each answer, as regression cases and as a report of topics."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext as _

from reviewapp.accounts.roles import Scope
from reviewapp.feedback.proposals.gathering import as_reviewed
from reviewapp.pages.vocabulary import label_of
from reviewapp.review.models import Decision, Note
from verification.knowledge.names import name_key
from verification.learning.cases import Topic, cases_from, topic_of
from verification.learning.lessons import Reviewed

_MOST_FOR_TOPICS = 3000
_MOST_TOPICS = 50


@dataclass
class TopicRow:
    domain: str
    topic: Topic  # Of its latest error.
    errors: int = 0
    complaints: int = 0
    kinds: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> str:
        return self.topic.name or _("(one user's own details, or no clear topic)")

    @property
    def commonest_kind(self) -> str:
        return str(label_of(self.kinds.most_common(1)[0][0])) if self.kinds else ""


def settled(scope: Scope, domain: str = "", since: date | None = None) -> QuerySet[Decision]:
    """The newest first. Those whose texts were erased are left out."""
    decisions = Decision.objects.filter(final=True, round=F("review__round"), words__isnull=False)
    narrowing = {"review__domain": domain or None, "created_at__date__gte": since, "review__domain__in": scope}
    decisions = decisions.filter(**{lookup: value for lookup, value in narrowing.items() if value is not None})
    joined = decisions.select_related("words", "run__text", "review__submission__text").defer("run__text__result")
    return joined.prefetch_related("marks").order_by("-created_at")


def case_lines(decisions: QuerySet[Decision]) -> Iterator[str]:
    for decision in decisions.iterator(100):
        submission, reviewed = decision.review.submission, as_reviewed(decision)
        for case in cases_from(reviewed, str(submission.pk), _kind(decision, reviewed) or "other"):
            yield json.dumps(case | {"as_of": submission.as_of.isoformat()}, ensure_ascii=False) + "\n"


def topics(decisions: QuerySet[Decision]) -> list[TopicRow]:
    complaints = Note.objects.filter(kind=Note.Kind.REPORT, owner=OuterRef("review"))
    wrong = decisions.exclude(kind=Decision.Kind.APPROVE).annotate(complained_of=Exists(complaints))
    rows: dict[tuple[str, str], TopicRow] = {}
    for decision in wrong[:_MOST_FOR_TOPICS].iterator(100):
        reviewed, domain = as_reviewed(decision), decision.review.domain
        topic = topic_of(reviewed)
        row = rows.setdefault((domain, name_key(topic.name)), TopicRow(domain, topic))
        row.errors, row.complaints = row.errors + 1, row.complaints + decision.complained_of
        row.kinds.update(filter(None, [_kind(decision, reviewed)]))
    return sorted(rows.values(), key=lambda row: (not row.topic.name, -row.errors, -row.complaints))[:_MOST_TOPICS]


def topic_table(rows: Iterable[TopicRow]) -> Iterator[list[str]]:
    yield [
        _("Topic"),
        _("Domain"),
        _("Errors"),
        _("Complaints"),
        _("Commonest kind"),
        _("What was said"),
        _("What to say instead"),
    ]
    for row in rows:
        yield [row.name, row.domain, str(row.errors), str(row.complaints), row.commonest_kind, *row.topic[1:]]


def _kind(decision: Decision, reviewed: Reviewed) -> str:
    found = (finding.kind.value for finding in reviewed.assessment.findings if finding.verdict.is_error)
    return decision.error_kind or next(found, "")
