"""Whether other words about the same subject are on the topic of a known mistake, or make the same claim."""

from collections.abc import Sequence

from verification.inquiry import Inquiry
from verification.knowledge.rules import Mistake
from verification.parsing.claims import Claim
from verification.parsing.cues import Bag, Cue, read_cues, share_held
from verification.parsing.statements import parse_statements
from verification.recall.circumstances import circumstances
from verification.recall.mentions import without
from verification.text.spans import Span
from verification.values import read_values

_NEAR, _VERY_NEAR = 0.37, 0.5  # Cosines between sentences, with their subjects and values left out.
_SOME_WORDS, _SAME_FRAME = 0.3, 0.5  # Shares of the words.
_WRONG, _CONFLICTING, _DOUBTFUL = 1.0, 2.0, 2.0  # The reader's log odds.


def same_topic(mistake: Mistake, claim: Claim, inquiry: Inquiry) -> bool:
    """The subject and the very value that was wrong are strong evidence, so only signs of another topic outweigh them."""
    said, stated, asked = (_bare(text, mistake) for text in (mistake.said, claim.text, inquiry.query.normal))
    known, own, wanted = (read_cues(text, inquiry.language) for text in (said, stated, asked))
    exchange = Bag((*own, *wanted))
    foreign = _foreign_topic(own, Bag(wanted), Bag(known))
    if not foreign:
        return True
    if _swaps_one_thing(known, own, foreign, exchange):
        return False
    if share_held(known, (exchange, 1.0)) >= _SOME_WORDS:
        return True
    return _nearness(inquiry, said, stated, f"{asked} {stated}") >= _NEAR


def asserts(mistake: Mistake, claim: Claim, inquiry: Inquiry) -> bool:
    """It entails what was said; or it is on that topic, and conflicts with what the reviewer wrote instead."""
    said, stated = (without(text, mistake.subject) for text in (mistake.said, claim.text))
    known, own = (read_cues(text, inquiry.language) for text in (said, stated))
    wanted = read_cues(without(inquiry.query.normal, mistake.subject), inquiry.language)
    if len(own) < 2 or _swaps_one_thing(known, own, _foreign_topic(own, Bag(wanted), Bag(known)), Bag((*own, *wanted))):
        return False
    read = inquiry.tools.models.reader.read
    nearness, doubt = _nearness(inquiry, said, stated), read(claim.text, mistake.said).overall
    if not mistake.instead:
        return doubt < 0 or (doubt < _DOUBTFUL and nearness >= _VERY_NEAR and _polarity(stated) == _polarity(said))
    if (doubt > 0 and nearness < _NEAR - 0.05) or read(claim.text, mistake.instead).overall < max(0.0, doubt - _WRONG):
        return False
    if doubt < 0:
        return True
    against = read(mistake.instead, claim.text)
    return against.overall > _WRONG and bool(against.conflict[against.wrongness.argmax()] > _CONFLICTING)


def _bare(text: str, mistake: Mistake) -> str:
    for value in reversed(read_values(text)):
        text = Span(0, value.span.start).of(text) + " " + text[value.span.end :]
    for words in (mistake.wrong, *circumstances(text).values()):
        text = text.replace(words, " ")
    return without(text, mistake.subject)


def _foreign_topic(own: Sequence[Cue], question: Bag, known: Bag) -> list[Cue]:
    """What this question and its answer both speak of, and the mistake did not."""
    return [cue for cue in own if cue.weight == 1 and cue.stem in question.stems and known.holds(cue) < 1]


def _swaps_one_thing(known: Sequence[Cue], own: Sequence[Cue], foreign: Sequence[Cue], exchange: Bag) -> bool:
    """The same sentence about something else: the fee for cards, where the mistake was in the fee for transfers."""
    missing = [cue for cue in known if cue.weight == 1 and exchange.holds(cue) < 1]
    frame = [cue for cue in known if cue not in missing]
    stems, others = [cue.stem for cue in known], [cue.stem for cue in own]
    in_its_place = any(_neighbours(stems, a.stem) & _neighbours(others, b.stem) for a in missing for b in foreign)
    return in_its_place and share_held(frame, (Bag(own), 1.0)) > _SAME_FRAME and len(frame) >= len(missing) / 3


def _neighbours(stems: list[str], stem: str) -> set[tuple[int, str]]:
    place = stems.index(stem)
    return {(side, stems[place + side]) for side in (-1, 1) if 0 <= place + side < len(stems)}


def _nearness(inquiry: Inquiry, text: str, *others: str) -> float:
    vectors = inquiry.tools.models.embedder.embed([text, *others])
    return float((vectors[1:] @ vectors[0]).max())


def _polarity(text: str) -> bool:
    return all(statement.clause.polarity for statement in parse_statements(text))
