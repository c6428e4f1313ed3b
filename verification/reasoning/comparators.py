"""The words with which a clause says how one figure stands to another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache

from verification.reasoning.discourse import LinkedClause
from verification.text.languages import Language, alternation
from verification.text.spans import Span
from verification.values import Edit


class Side(StrEnum):
    MORE = "more"  # Or later.
    LESS = "less"
    IN = "in"
    OUT = "out"


@dataclass(frozen=True, slots=True)
class Sense:
    side: Side
    opposite: str
    is_verb: bool = True


@dataclass(frozen=True, slots=True)
class Comparator:
    span: Span
    senses: dict[str, Sense]  # By what is compared: "amounts", "times", "fits" (a range or a limit) or "status".
    subject: Span  # The words before it, less any gap such as the "$13" of "$13 short of".
    object: Span
    negation: Span | None = None
    reversals: dict[str, Edit] = field(default_factory=dict)  # Where the opposite goes elsewhere than at `span`.

    def reversed(self, use: str, text: str) -> Edit:
        if self.negation:
            return _without(self.negation, self.span, text)
        return self.reversals.get(use) or Edit(self.span, self.senses[use].opposite)


def _without(negation: Span, word: Span, text: str) -> Edit:
    between = text[negation.end : word.start]
    kept = between + word.of(text)
    return Edit(Span(negation.start, word.end), kept if negation.of(text) == "n't" else kept.lstrip())


class _Lexicon:
    def __init__(self, language: Language) -> None:
        self.senses: dict[str, dict[str, Sense]] = {}
        ordered, fitting = (Side.MORE, Side.LESS), (Side.IN, Side.OUT)
        for use, sides, key, is_verb in (
            ("amounts", ordered, "amounts", False),
            ("amounts", ordered, "verbs", True),
            ("times", ordered, "times", False),
            ("times", ordered, "time_verbs", True),
            ("fits", fitting, "fits", False),
            ("fits", fitting, "fit_verbs", True),
        ):
            for pair in language.get("comparing", key) or ():
                for word, side, opposite in zip(pair, sides, pair[::-1], strict=True):
                    self.senses.setdefault(word, {}).setdefault(use, Sense(side, opposite, is_verb))
        self.needs_copula = bool(language.words("comparing", "copulas"))
        for word, side in (language.get("comparing", "status") or {}).items():
            self.senses.setdefault(word, {})["status"] = Sense(Side(side), "", not self.needs_copula)
        self.word = re.compile(alternation(self.senses), re.IGNORECASE)
        negation = alternation(language.words("comparing", "negations"))
        adverb = alternation(language.words("comparing", "adverbs"))
        self.lead_in = re.compile(f"(?:(?:(?P<negation>{negation})|{adverb}) ?)*$", re.IGNORECASE)
        self.copula = re.compile(f"{alternation(language.words('comparing', 'copulas'))} ?$", re.IGNORECASE)
        self.frames = [
            (re.compile(f"(?P<opening>{alternation(f['opening'])}).{{1,40}}?(?P<closing>{alternation(f['closing'])})"
                        r"(?=[的了得出]?(?:$|\(|[\d一两二三四五六七八九十约很不]))"), f)
            for f in language.get("comparing", "frames") or ()
        ]  # fmt: skip


_lexicon = cache(_Lexicon)
_LEAD_IN_REACH = 40


def find_comparators(clause: LinkedClause) -> Iterator[Comparator]:
    """Those that state a fact. "Orders over $50 ship free" and "it must be under 2 MB" state rules."""
    lexicon = _lexicon(clause.language)
    framed = list(_framed(clause, lexicon))
    yield from framed
    for span in clause.find(lexicon.word):
        if any(other.object.overlaps(span) for other in framed):
            continue
        senses = lexicon.senses[span.of(clause.source).lower()]
        if "status" in senses and not clause.language.pattern("comparing", "status_ending").match(
            clause.after(span.end)
        ):
            continue
        subject, negation = _subject(clause, span, lexicon)
        words = clause.before(subject.end).rstrip()
        appended = clause is not clause.sentence[0] and words.lower() in ("", "and", "but", "so", "or")
        if not appended and not lexicon.copula.search(words[-_LEAD_IN_REACH:]):
            senses = {use: sense for use, sense in senses.items() if sense.is_verb}
        if senses and not clause.language.pattern("comparing", "ruling").search(words):
            yield Comparator(span, senses, subject, Span(span.end, clause.span.end), negation)


def _subject(clause: LinkedClause, word: Span, lexicon: _Lexicon) -> tuple[Span, Span | None]:
    end, negation = word.start, None
    for _ in range(2):
        before = clause.before(end)
        lead_in = lexicon.lead_in.search(before, max(0, len(before) - _LEAD_IN_REACH))
        assert lead_in  # It may be empty.
        if lead_in["negation"]:
            negation = Span(*lead_in.span("negation")).shifted(clause.span.start)
        end = clause.span.start + lead_in.start()
        gap = next((value for value in clause.quantities if 0 <= end - value.span.end <= 1), None)
        if not (gap and lexicon.needs_copula and _takes_a_gap(word.of(clause.source), lexicon)):
            break
        end = gap.span.start
    return Span(clause.span.start, end), negation


def _takes_a_gap(word: str, lexicon: _Lexicon) -> bool:
    """In "is $13 short of the minimum" the figure says by how much; in "$86 exceeds it", what."""
    return not any(sense.is_verb for sense in lexicon.senses[word.lower()].values())


def _framed(clause: LinkedClause, lexicon: _Lexicon) -> Iterator[Comparator]:
    for pattern, frame in lexicon.frames:
        if match := pattern.search(clause.text):
            opening, closing = (Span(*match.span(name)).shifted(clause.span.start) for name in ("opening", "closing"))
            subject, negation = _subject(clause, opening, lexicon)
            if clause.language.pattern("comparing", "ruling").search(clause.before(opening.start)):
                continue
            side, word = Side(frame["closing"][match["closing"]]), match["closing"]
            opposite = next((pair[1 - pair.index(word)] for pair in frame["opposites"] if word in pair), word)
            edit = Edit(opening, frame["negative"]) if side is Side.IN else Edit(closing, opposite)
            ordered = Sense({Side.IN: Side.LESS, Side.OUT: Side.MORE}.get(side, side), opposite)
            senses = {"amounts": ordered, "times": ordered}
            if side in (Side.IN, Side.OUT):
                senses["fits"] = Sense(side, opposite)
            reversals = dict.fromkeys(senses, edit)
            yield Comparator(opening, senses, subject, Span(opening.end, closing.end), negation, reversals)
