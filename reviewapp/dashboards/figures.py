"""What each answer and decision adds to which figure. Counting and clicking through both read this, so they agree.

A figure's name is a word, and for some a detail after a colon: `answers`, `kind:wrong_value`, `hits:facts`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F, OuterRef, Q, Subquery

from reviewapp.feedback.quality.history import was_wrong
from reviewapp.review.models import Decision, Mark, Review
from reviewapp.submissions.models import FindingRow, Run, Submission
from verification.findings import Verdict
from verification.learning.sampling import SCORE_STEPS

Row = Mapping[str, Any]

MISSED = "missed"  # The kind of an error that only a reviewer found.
WAITS = (5, 30, 120, 1440)  # Minutes that part the times to a decision.
OF_DECISIONS = ("decided", "wait", "waited", "with_check", "against_check", "with_peer", "against_peer")
_ERRORS = [verdict.value for verdict in Verdict if verdict.is_error]
_STEPS_A_STRATUM = SCORE_STEPS // 5


class Stretch(NamedTuple):
    start: datetime
    end: datetime
    domain: str | None = None


class Share(NamedTuple):
    """One answer's or one decision's part in the figures."""

    submission: UUID
    domain: str
    at: datetime
    figures: dict[str, float]


def shares_of_answers(stretches: Sequence[Stretch]) -> Iterator[Share]:
    """By the time that the answer arrived, and as it stands now."""
    answers = Submission.objects.filter(_within(stretches, "domain"), run__isnull=False)
    findings, runs = defaultdict(list), defaultdict(list)
    marks = Mark.objects.exclude(_awaiting_a_second("decision__")).order_by("-pk")
    stances = marks.filter(
        decision__review=OuterRef("run__submission"), decision__run=OuterRef("run"), position=OuterRef("position")
    )
    found = FindingRow.objects.filter(run__in=answers.values("run")).annotate(
        stance=Subquery(stances.values("stance")[:1])
    )
    for finding in found.values("run", "check_id", "kind", "verdict", "stance"):
        findings[finding["run"]].append(finding)
    checked = Run.objects.filter(submission__in=answers.values("pk")).order_by("created_at")
    for run in checked.values("submission", "created_at", "milliseconds", "incomplete"):
        runs[run["submission"]].append(run)
    columns = ("pk", "domain", "created_at", "key", "run", "verdict", "score", "decision", "review__state")
    sampling = ("run__action", "run__shadow_action", "run__review_chance", "run__drawn")
    for answer in answers.values(*columns, *sampling, quality=F("scores__overall")):
        if first := next(iter(runs[answer["pk"]]), None):  # Else it was checked just now, and is counted next time.
            figures = _of_answer(answer, first) | dict.fromkeys(_of_findings(answer, findings[answer["run"]]), 1)
            yield Share(answer["pk"], answer["domain"], answer["created_at"], figures)


def _of_answer(answer: Row, first: Row) -> dict[str, float]:
    # An uploaded log has no key, and nobody waited for its check.
    waited = (first["created_at"] - answer["created_at"]).total_seconds() if answer["key"] else 0
    figures = {"answers": 1, "seconds": max(waited, first["milliseconds"] / 1000), _cell(answer): 1}
    figures |= dict.fromkeys((f"verdict:{answer['verdict']}", *(f"degraded:{name}" for name in first["incomplete"])), 1)
    if answer["review__state"] in (Review.State.OPEN, Review.State.CLOSED):
        figures["sent"] = 1
    if answer["quality"] is not None:
        figures |= {"scored": 1, "quality": answer["quality"]}
    if answer["run__drawn"] and was_wrong(answer["decision"]):
        figures["sampled_wrong"] = 1
    return figures


def _cell(answer: Row) -> str:
    """As much as the correction for sampling needs to know of an answer."""
    step = int(answer["score"] * SCORE_STEPS + 1e-6) // _STEPS_A_STRATUM * _STEPS_A_STRATUM
    intended, drawn = answer["run__shadow_action"] or answer["run__action"], answer["run__drawn"]
    return f"cell:{step}:{intended}:{answer['run__review_chance']}:{answer['decision'] if drawn else ''}"


def _of_findings(answer: Row, findings: Sequence[Row]) -> Iterator[str]:
    """A reviewer's word outranks the check's."""
    wrong = was_wrong(answer["decision"])
    standing = [f for f in findings if f["stance"] == Mark.Stance.ACCEPTED or (wrong is not False and not f["stance"])]
    for check in {finding["check_id"] for finding in findings}:
        yield f"hits:{check}"
        if wrong is not None:
            yield f"upheld:{check}" if any(f["check_id"] == check for f in standing) else f"overruled:{check}"
    kinds = {finding["kind"] for finding in standing if finding["verdict"] in _ERRORS}
    if wrong or (wrong is None and kinds):
        yield "wrong"
        yield from (f"kind:{kind}" for kind in kinds or [MISSED])


def shares_of_decisions(stretches: Sequence[Stretch]) -> Iterator[Share]:
    """By the time of the decision. Escalations and decisions copied to repeats are nobody's verdict on an answer."""
    own = Decision.objects.filter(copied=False).exclude(kind=Decision.Kind.ESCALATE)
    peers = own.filter(review=OuterRef("review"), pk__lt=OuterRef("pk")).exclude(actor=OuterRef("actor"))
    decisions = own.filter(_within(stretches, "review__domain")).exclude(_awaiting_a_second())
    columns = ("review", "review__domain", "created_at", "actor", "kind", "final", "round", "run__verdict")
    peer = Subquery(peers.order_by("-pk").values("kind")[:1])
    for decision in decisions.values(*columns, "review__round", "review__opened_at", peer=peer):
        figures = dict(_of_decision(decision))
        yield Share(decision["review"], decision["review__domain"], decision["created_at"], figures)


def _of_decision(decision: Row) -> Iterator[tuple[str, float]]:
    actor, wrong = decision["actor"], was_wrong(decision["kind"])
    yield f"decided:{actor}", 1
    yield f"{'with' if wrong == (decision['run__verdict'] in _ERRORS) else 'against'}_check:{actor}", 1
    if decision["peer"]:
        yield f"{'with' if wrong == was_wrong(decision['peer']) else 'against'}_peer:{actor}", 1
    if decision["final"] and decision["round"] == decision["review__round"]:  # Only this round's opening is known.
        minutes = (decision["created_at"] - decision["review__opened_at"]) / timedelta(minutes=1)
        yield f"wait:{sum(minutes >= edge for edge in WAITS)}", 1
        yield f"waited:{actor}", 1
        yield f"minutes:{actor}", minutes


def _awaiting_a_second(path: str = "") -> Q:
    """Such a decision counts nowhere yet, or a click on a figure would show it to the second reviewer."""
    waits = {"review__state": Review.State.OPEN, "review__first_reviewer": F(f"{path}actor"), "final": False}
    return Q(**{path + lookup: value for lookup, value in waits.items()})


def _within(stretches: Iterable[Stretch], domain_path: str) -> Q:
    each = (
        Q(created_at__gte=start, created_at__lt=end, **({domain_path: domain} if domain else {}))
        for start, end, domain in stretches
    )
    return Q(*each, _connector=Q.OR)
