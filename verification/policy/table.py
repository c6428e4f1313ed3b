"""The action table: one row for each thing that can be found, one column for each risk."""

from collections.abc import Iterator
from enum import StrEnum

from verification.actions import Action, Risk
from verification.assessment import Assessment
from verification.findings import Finding, Kind, Verdict
from verification.text.languages import language


class Situation(StrEnum):
    CLEAN = "clean"
    UNVERIFIED = "unverified"
    PROVISO = "proviso"
    UNSETTLED = "unsettled"  # A check did not finish, sources disagree, or a cited source is unknown.
    TOLERATED = "tolerated"
    ESTIMATED = "estimated"
    SURE = "sure"
    CORRECTABLE = "correctable"
    PROVEN = "proven"


Table = dict[Situation, dict[Risk, Action]]

_ROWS = {
    Situation.CLEAN: "pass pass pass",
    Situation.UNVERIFIED: "pass pass flag",
    Situation.PROVISO: "flag flag flag",
    Situation.UNSETTLED: "flag flag hold",
    Situation.TOLERATED: "pass pass flag",
    Situation.ESTIMATED: "flag flag flag",
    Situation.SURE: "flag flag hold",
    Situation.CORRECTABLE: "correct correct hold",
    Situation.PROVEN: "hold hold hold",
}
_UNSETTLING = {Kind.SOURCES_DISAGREE, Kind.UNKNOWN_SOURCE}
# Any other kind is about a value, a citation or a promise, where one error is too many.
_TOLERABLE = {
    Kind.NOT_IN_CONTEXT,
    Kind.CONFLICTS_WITH_CONTEXT,
    Kind.WRONG_ENTITY,
    Kind.WRONG_POLARITY,
    Kind.WRONG_CONDITION,
    Kind.WRONG_REASONING,
    Kind.SELF_CONTRADICTION,
}


def default_table() -> Table:
    return {row: dict(zip(Risk, map(Action, actions.split()), strict=True)) for row, actions in _ROWS.items()}


def errors_in(assessment: Assessment) -> list[Finding]:
    return [finding for finding in assessment.findings if finding.verdict.is_error and finding.kind not in _UNSETTLING]


def situations(assessment: Assessment, *, tolerated_share: float, sure_from: float) -> list[Situation]:
    """Every row that applies, the worst first."""
    found = {*_doubts(assessment), *_errors(assessment, tolerated_share, sure_from)}
    return [row for row in reversed(Situation) if row in found] or [Situation.CLEAN]


def _doubts(assessment: Assessment) -> Iterator[Situation]:
    verdicts = {claim.verdict for claim in assessment.claims} | {assessment.verdict}
    if Verdict.UNVERIFIED in verdicts:
        yield Situation.UNVERIFIED
    if Verdict.PARTIAL in verdicts or any(finding.verdict is Verdict.PARTIAL for finding in assessment.findings):
        yield Situation.PROVISO
    if assessment.incomplete or any(finding.kind in _UNSETTLING for finding in assessment.findings):
        yield Situation.UNSETTLED


def _errors(assessment: Assessment, tolerated_share: float, sure_from: float) -> Iterator[Situation]:
    errors = errors_in(assessment)
    if any(error.proven for error in errors):
        yield Situation.CORRECTABLE if _correctable(assessment, errors) else Situation.PROVEN
    elif not errors:
        return
    elif 0 < assessment.hallucination_rate <= tolerated_share and all(error.kind in _TOLERABLE for error in errors):
        yield Situation.TOLERATED
    else:
        yield Situation.SURE if any(error.probability >= sure_from for error in errors) else Situation.ESTIMATED


def _correctable(assessment: Assessment, errors: list[Finding]) -> bool:
    return (
        assessment.corrections_hold
        and language(assessment.language).rewritable
        and all(error.proven and error.safe and error.correction is not None for error in errors)
        and not any(finding.kind is Kind.SOURCES_DISAGREE for finding in assessment.findings)
    )
