"""A fragment of a stream may end anywhere, and nothing says whether it is the last."""

import re
from dataclasses import replace

from reviewapp.gateways.outcomes import explained, reassessed
from reviewapp.intake.orders import Order
from reviewapp.pipeline.checking import Checked, check
from verification.actions import Action
from verification.assessment import Assessment
from verification.findings import Finding, Kind, Verdict, worst
from verification.policy import decide
from verification.quality.scores import Score
from verification.text.sentences import sentences
from verification.text.spans import Span

_STOPS = tuple("。！？.!?")
_CLOSERS = " *_`\"'”’」』)）"
_REST_OF_A_VALUE = re.compile(r"[\d.,:/-]*(?: ?[^\W\d]{0,12})")
_LONE_ZERO = re.compile(r"(?<![\d.,:])0\.\Z")
_NUMERALS = re.compile("[0-9零一二两三四五六七八九十百千万亿]+")


def check_so_far(order: Order, reference: str) -> tuple[Checked, bool]:
    """The check, and whether it left the last sentence unjudged, since more words might put it right."""
    whole = check(order, reference)
    text, assessment = order.answer.response, whole.result.assessment
    start = _unfinished_from(text, assessment)
    late = [finding for finding in assessment.findings if finding.span.end > start]
    if start == len(text):
        return whole, False
    whole = replace(whole, quality=dict.fromkeys(whole.quality, Score()), awaits_judge=False)  # Too early to score.
    harmless = not late and whole.result.ruling.intended is Action.PASS
    if harmless or any(_stands(finding, text) for finding in late):
        return whole, False
    finished = _assess_finished_part(order, start, whole)
    checked = replace(whole, result=decide(order.answer, finished, whole.policy, reference))
    return explained(reassessed(checked, verdict=worst([finished.verdict, Verdict.UNVERIFIED])), "unfinished"), True


def _unfinished_from(text: str, assessment: Assessment) -> int:
    last = [*sentences(text, Span(text.rfind("\n") + 1, len(text)))][-1:]
    cut_at_a_decimal_point = _LONE_ZERO.search(text[-3:]) or any(_may_be_cut(f, text) for f in assessment.findings)
    if not last or (last[0].of(text).rstrip(_CLOSERS).endswith(_STOPS) and not cut_at_a_decimal_point):
        return len(text)
    return last[0].start


def _stands(finding: Finding, text: str) -> bool:
    """Many answers end with no full stop, so a value that is proven wrong does not wait for one."""
    wrong = finding.proven and finding.kind in (Kind.WRONG_VALUE, Kind.WRONG_CALCULATION, Kind.FORBIDDEN_STATEMENT)
    return wrong and not _may_be_cut(finding, text)


def _may_be_cut(finding: Finding, text: str) -> bool:
    """Whether the text ends in what may be the start of the right value."""
    if not _REST_OF_A_VALUE.fullmatch(text, finding.span.end):
        return False
    rights = [right for right in (finding.correction, *finding.alternatives) if right]
    if not _NUMERALS.search(text, *finding.span):  # A unit: "m" and "mi" are metres and miles, or begin "milligrams".
        return finding.span.end == len(text) and any(right[0] == text[finding.span.start] for right in rights)
    written = text[len(text[: finding.span.start].rstrip("0123456789.,")) :]
    return any(_may_begin(written, right, finding.kind) for right in rights) if rights else not text.endswith(".")


def _may_begin(written: str, right: str, kind: Kind) -> bool:
    """In whatever unit: "7,4", "7." and "7 thou" may all begin 7420."""
    so_far, whole = _digits(written), _digits(right)
    too_short = written[-1].isdigit() and len(so_far) < len(whole)  # It may be a year, a total, or anything.
    rounded_up = kind is Kind.WRONG_CALCULATION and so_far.isdecimal() and whole == str(int(so_far[:30]) + 1)
    return too_short or rounded_up or whole.startswith(so_far.rstrip("0"))


def _digits(text: str) -> str:
    return "".join(_NUMERALS.findall(text)).lstrip("0")


def _assess_finished_part(order: Order, end: int, whole: Checked) -> Assessment:
    if (finished := order.answer.response[:end]).strip():
        return check(replace(order, answer=replace(order.answer, response=finished)), whole.result.id).result.assessment
    return replace(whole.result.assessment, verdict=Verdict.NO_CLAIMS, claims=(), findings=(), corrections_hold=False)
