"""When a link is close enough to prove an error, and what to offer a reviewer when it is not."""

from verification.binding.figures import is_computed
from verification.binding.records import Link, Standing, ValueRecord, WordingRecord
from verification.binding.working import Working
from verification.parsing.comparing import Aspect
from verification.parsing.cues import telling_stems
from verification.parsing.grammar import Force, Mood, marks
from verification.parsing.statements import Statement

# A claim must restate its source this closely: by fit, or by the share of each one's words that the other holds.
# The bars keep proofs under one in two hundred right answers.
_GOOD_FIT, _SOME_WORDS = 3.5, 0.4
_FAIR_FIT, _MOST_WORDS = 2.0, 0.7
_VERBATIM, _SWAP_MARGIN, _CLEAR_LEAD = 0.9, 4.0, 2.0
_STRONGER = {(Force.REQUIRED, Force.ALLOWED), (Force.REQUIRED, Force.ADVISED), (Force.CERTAIN, Force.LIKELY)}
_OF_FACT = (Force.PLAIN, Force.ALLOWED)
_WORDS_FOR_WORDING = 3
_TELLING = 0.5


def proves_value(record: ValueRecord) -> bool:
    statement, rival, working = record.statement, record.rival, record.working
    if rival is None or record.standing not in (Standing.CONFLICT, Standing.SWAPPED) or not _is_plain(statement, rival):
        return False
    if any(statement.clause.has(key) for key in ("change", "result", "own")) or is_computed(statement):
        return False
    if min(value.confidence for value in (statement.value, rival.source.statement.value) if value) < 1:
        return False
    if statement.clause.polarity != rival.source.statement.clause.polarity or not statement.polarity:
        return False
    closeness = min(rival.cover, rival.back)
    if working and _excuses(working, closeness):
        return False
    if record.standing is Standing.SWAPPED:
        plain = rival.comparison.aspect is Aspect.VALUE and rival.cover >= _MOST_WORDS
        return plain and rival.fit >= _GOOD_FIT and record.margin >= _SWAP_MARGIN
    if rival.traits.taken and closeness < _VERBATIM:
        return False
    close = rival.fit >= _FAIR_FIT and rival.cover >= _VERBATIM and rival.back >= _SOME_WORDS
    return close or (rival.fit >= _GOOD_FIT and closeness >= _SOME_WORDS)


def _excuses(working: Working, closeness: float) -> bool:
    """The closer a claim is to its source, the more telling a calculation must be to account for it instead."""
    if closeness >= _VERBATIM:
        return working.in_play > 0 and working.exact and working.chance < _TELLING
    return working.in_play > 0 or closeness < _MOST_WORDS


def has_one_fix(record: ValueRecord) -> bool:
    """The claim copies its line but for the value, which the context has nowhere, and no other line comes near."""
    rival = record.rival
    verbatim = rival is not None and min(rival.cover, rival.back) >= _VERBATIM and record.lead >= _CLEAR_LEAD
    return verbatim and record.standing is Standing.CONFLICT and record.match is None and record.working is None


def proves_wording(record: WordingRecord) -> bool:
    """Only a clause that is the context's word for word, but for a plain "not" or a "must"."""
    stated, link = record.statement, record.link
    known = link.source.statement
    if not _is_plain(stated, link) or record.agreeing > link.score / 2 or _may_share_a_denial(stated):
        return False
    if min(link.cover, link.back) < 1 or sum(cue.weight for cue in stated.attribute) < _WORDS_FOR_WORDING:
        return _denies_a_switch(record)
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


def _may_share_a_denial(stated: Statement) -> bool:
    """In "no garage, street or valet parking", an item with no verb takes its "no" from another clause."""
    bare = not stated.clause.negations and not stated.clause.has("affirming")
    return bare and any(clause.negations for clause in (*stated.before, *stated.after))


def _denies_a_switch(record: WordingRecord) -> bool:
    """ "You can still cancel it", with no other word or proviso, against a field `cancellable: false`."""
    stated, switch = record.statement, record.link.source.place.switch
    plain = stated.force in _OF_FACT and all(clause.mood is Mood.ASSERTED for clause in stated.condition)
    return plain and record.conflicts_in(Aspect.POLARITY) and bool(switch) and switch == telling_stems(stated.attribute)


def _is_plain(stated: Statement, link: Link) -> bool:
    return stated.mood is Mood.ASSERTED and link.source.statement.mood is Mood.ASSERTED
