"""When a link is close enough to prove an error, and what to offer a reviewer when it is not."""

from verification.binding.records import Link, Standing, ValueRecord, WordingRecord
from verification.parsing.comparing import Aspect
from verification.parsing.grammar import Force, Mood, marks
from verification.parsing.statements import Statement

# A claim must restate a line this closely. The bars keep proofs under one in two hundred right answers.
_COVER, _BACK, _SCORE, _LEAD, _WORDS = 0.7, 0.7, 2.0, 0.5, 2.0
_VERBATIM, _SWAP_MARGIN = 0.9, 4.0
_STRONGER = {(Force.REQUIRED, Force.ALLOWED), (Force.REQUIRED, Force.ADVISED), (Force.CERTAIN, Force.LIKELY)}


def proves_value(record: ValueRecord) -> bool:
    statement, rival = record.statement, record.rival
    if rival is None or record.standing not in (Standing.CONFLICT, Standing.SWAPPED) or record.working:
        return False
    if not _is_plain(statement, rival) or any(statement.clause.has(key) for key in ("change", "result", "own")):
        return False
    if min(value.confidence for value in (statement.value, rival.source.statement.value) if value) < 1:
        return False
    if rival.cover < _COVER or rival.back < _BACK or rival.score < max(_SCORE, _second(record) + _LEAD):
        return False
    if statement.clause.polarity != rival.source.statement.clause.polarity or not statement.polarity:
        return False
    swapped_plainly = (
        rival.cover >= _VERBATIM and record.margin >= _SWAP_MARGIN and rival.comparison.aspect is Aspect.VALUE
    )
    return record.standing is Standing.CONFLICT or swapped_plainly


def _second(record: ValueRecord) -> float:
    return runner_up.score if (runner_up := record.runner_up) else 0.0


def has_one_fix(record: ValueRecord) -> bool:
    """The claim copies its line but for the value, which the context has nowhere, and no other line comes near."""
    rival = record.rival
    verbatim = rival is not None and min(rival.cover, rival.back) >= _VERBATIM and _second(record) <= rival.score / 2
    return verbatim and record.standing is Standing.CONFLICT and record.match is None


def proves_wording(record: WordingRecord) -> bool:
    """Only a clause that is the context's word for word, but for a plain "not" or a "must"."""
    stated, link = record.statement, record.link
    known = link.source.statement
    if min(link.cover, link.back) < 1 or record.agreeing > link.score / 2 or not _is_plain(stated, link, words=3):
        return False
    if any(
        clause.mood is not Mood.ASSERTED or clause.has("only") for side in (stated, known) for clause in side.condition
    ):
        return False
    if record.conflicts_in(Aspect.FORCE):
        return (stated.force, known.force) in _STRONGER and not stated.clause.values
    negations = [span.of(side.clause.source) for side in (stated, known) for span in side.clause.negations]
    plain = len(negations) == 1 and marks(stated.clause.language, "plain_negation").fullmatch(negations[0])
    bounds = [{getattr(value, "bound", "") for value in side.clause.values} for side in (stated, known)]
    alike = bounds[0] == bounds[1] and not stated.clause.has("only") and not known.clause.has("only")
    return record.conflicts_in(Aspect.POLARITY) and bool(plain) and alike


def _is_plain(stated: Statement, link: Link, words: float = _WORDS) -> bool:
    asserted = stated.mood is Mood.ASSERTED and link.source.statement.mood is Mood.ASSERTED
    return asserted and sum(cue.weight for cue in stated.attribute) >= words
