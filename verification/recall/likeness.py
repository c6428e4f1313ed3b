"""Whether other words about the same subject are on the topic of a known mistake, or make the same claim."""

from dataclasses import dataclass
from functools import cached_property

from verification.inquiry import Inquiry
from verification.knowledge.rules import Mistake
from verification.parsing.claims import Claim
from verification.parsing.cues import Bag, Cue, read_cues, share_held
from verification.parsing.statements import parse_statements
from verification.recall.circumstances import circumstances
from verification.recall.mentions import without
from verification.recall.occurrences import as_value
from verification.text.spans import Span
from verification.values import Code, read_values

_FAR, _RELATED, _NEAR = 0.05, 0.32, 0.47  # Cosines between sentences, with their subjects and values left out.
_MOST_WORDS = 0.55
_WRONG, _CONFLICTING, _DOUBTFUL = 1.0, 2.0, 2.0  # The reader's log odds.


def same_topic(mistake: Mistake, claim: Claim, inquiry: Inquiry) -> bool:
    """The subject with the very value that was wrong is strong evidence: only signs of another topic outweigh it."""
    said, stated, asked = (_bare(text, mistake) for text in (mistake.said, claim.text, inquiry.query.normal))
    topics = _Topics(*(_cues(text, inquiry) for text in (said, stated, asked)))
    if isinstance(as_value(mistake.wrong), Code):  # A parameter or a telephone number is its own topic.
        return True
    if topics.swaps_one_thing:
        return False
    if topics.shared >= _MOST_WORDS or (topics.shared and not topics.foreign):
        return True
    return _nearness(inquiry, said, stated, f"{asked} {stated}") >= (_NEAR if topics.foreign else _FAR)


def asserts(mistake: Mistake, claim: Claim, inquiry: Inquiry) -> bool:
    """It entails what was said; or it is on that topic, and conflicts with what the reviewer wrote instead."""
    said, stated, asked = (without(text, mistake.subject) for text in (mistake.said, claim.text, inquiry.query.normal))
    topics = _Topics(*(_cues(text, inquiry) for text in (said, stated, asked)))
    if not topics.stated or topics.swaps_one_thing:
        return False
    read = inquiry.tools.models.reader.read
    nearness, doubt = _nearness(inquiry, said, stated), read(claim.text, mistake.said).overall
    if not mistake.instead:
        return doubt < 0 or (doubt < _DOUBTFUL and nearness >= _NEAR and _polarity(stated) == _polarity(said))
    if (doubt > 0 and nearness < _RELATED) or read(claim.text, mistake.instead).overall < max(0.0, doubt - _WRONG):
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


def _cues(text: str, inquiry: Inquiry) -> list[Cue]:
    """Those that say something. Chinese characters that the segmenter left side by side are one unknown word."""
    cues: list[Cue] = []
    for cue in read_cues(text, inquiry.language):
        last = cues[-1] if cues else None
        if last and last.span.end == cue.span.start and all(len(c.stem) == 1 and c.weight < 1 for c in (last, cue)):
            cue = Cue(Span(cues.pop().span.start, cue.span.end), last.stem + cue.stem)
        cues.append(cue)
    return cues


@dataclass
class _Topics:
    known: list[Cue]  # Of the mistake.
    stated: list[Cue]
    asked: list[Cue]

    @cached_property
    def shared(self) -> float:
        return share_held(self.known, (self._exchange, 1.0))

    @cached_property
    def foreign(self) -> list[Cue]:
        """What this question and its answer both speak of, and the mistake did not."""
        question, known = Bag(self.asked), Bag(self.known)
        return [cue for cue in self.stated if cue.weight == 1 and cue.stem in question.stems and known.holds(cue) < 1]

    @property
    def swaps_one_thing(self) -> bool:
        """The same sentence about something else: the fee for cards, where the mistake was in the fee for transfers."""
        missing = [cue for cue in self.known if cue.weight == 1 and self._exchange.holds(cue) < 1]
        frame = [cue for cue in self.known if cue not in missing]
        in_its_place = any(
            _neighbours(self.known, a) & _neighbours(self.stated, b) for a in missing for b in self.foreign
        )
        return in_its_place and share_held(frame, (Bag(self.stated), 1.0)) >= _MOST_WORDS

    @cached_property
    def _exchange(self) -> Bag:
        return Bag((*self.stated, *self.asked))


def _neighbours(cues: list[Cue], cue: Cue) -> set[tuple[int, str]]:
    place = cues.index(cue)
    return {(side, cues[place + side].stem) for side in (-1, 1) if 0 <= place + side < len(cues)}


def _nearness(inquiry: Inquiry, text: str, *others: str) -> float:
    vectors = inquiry.tools.models.embedder.embed([text, *others])
    return float((vectors[1:] @ vectors[0]).max())


def _polarity(text: str) -> bool:
    return all(statement.clause.polarity for statement in parse_statements(text))
