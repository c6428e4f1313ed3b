"""Which earlier answers a change affects: those that name a changed row, and would be judged otherwise now."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from anchors.models import GENERAL, Fact, Term
from anchors.models.entry import split_list
from anchors.snapshot import knowledge_for
from reviewapp.pipeline.checking import tools_for
from reviewapp.policies.store import settings_for
from reviewapp.review.models import Review
from reviewapp.submissions.models import Submission
from reviewapp.sync.models import Affected, Arrival
from verification.engine import assess
from verification.knowledge import records
from verification.knowledge.dictionary import Dictionary
from verification.knowledge.names import name_key
from verification.text.normalise import normalise

_LOOKS_BACK = timedelta(days=30)
_MOST_READ, _MOST_CHECKED = 50_000, 1000


@dataclass
class Tracer:
    """For several arrivals of one domain at once, since reading the answers is most of the work."""

    domain: str
    arrivals: Sequence[Arrival]
    in_part: bool = False
    _by_name: dict[str, set[Arrival]] = field(default_factory=lambda: defaultdict(set))

    def affected(self) -> list[Affected]:
        naming = list(islice(self._naming(), _MOST_CHECKED + 1))
        self.in_part |= len(naming) > _MOST_CHECKED
        return [
            Affected(arrival=arrival, submission_id=pk, verdict=verdict)
            for pk, arrivals in naming[:_MOST_CHECKED]
            if (verdict := _new_verdict(pk))
            for arrival in arrivals
        ]

    def _naming(self) -> Iterator[tuple[UUID, set[Arrival]]]:
        names = self._dictionary()
        for pk, created_at, query, response in self._answers():
            matches = names.find(normalise(f"{query}\n{response}").normal)
            named = {arrival for match in matches for arrival in self._by_name[name_key(match.term.term)]}
            if since := {arrival for arrival in named if arrival.revision and created_at <= arrival.revision.created}:
                yield pk, since

    def _answers(self) -> Iterator[tuple[UUID, datetime, str, str]]:
        """The open items of any age, then the latest of the rest."""
        within = Q() if self.domain == GENERAL else Q(domain=self.domain)
        checked = Submission.objects.filter(within, run__isnull=False, text__isnull=False)
        is_open = Q(review__state=Review.State.OPEN)
        recent = checked.exclude(is_open).filter(created_at__gte=timezone.now() - _LOOKS_BACK)
        for answers in checked.filter(is_open), recent.order_by("-created_at"):
            rows = list(answers.values_list("pk", "created_at", "text__query", "text__response")[: _MOST_READ + 1])
            self.in_part |= len(rows) > _MOST_READ
            yield from rows

    def _dictionary(self) -> Dictionary:
        known, terms = knowledge_for(self.domain).dictionary, []
        for arrival in self.arrivals:
            for name, aliases in _changed_names(arrival):
                term = known.lookup(name)
                for written in {name, *aliases, *((term.term, *term.aliases) if term else ())}:
                    self._by_name[name_key(written)].add(arrival)
                    terms.append(records.Term(written))
        return Dictionary(terms)


def _changed_names(arrival: Arrival) -> Iterator[tuple[str, Sequence[str]]]:
    for subject in set(Fact.history.filter(revision=arrival.revision).values_list("subject", flat=True)):
        yield subject, ()
    for term, aliases in Term.history.filter(revision=arrival.revision).values_list("term", "aliases"):
        yield term, split_list(aliases)


def _new_verdict(pk: UUID) -> str | None:
    """None unless its verdict or its corrections would differ. No lookup or judge is asked."""
    submission = Submission.objects.select_related("text", "run__text").filter(pk=pk, text__isnull=False).first()
    if submission is None:
        return None
    tools = tools_for(submission.as_of, settings_for(submission.domain))
    now = assess(submission.text.as_answer(), knowledge_for(submission.domain), tools)
    then = [(f["start"], f["correction"]) for f in submission.current_run.text.result["findings"] if f["proven"]]
    same = now.verdict == submission.verdict and then == [
        (f.span.start, f.correction) for f in now.findings if f.proven
    ]
    return None if same else now.verdict
