"""Names given as an attribute's value: a carrier, an authority, a governing law."""

import re

import rjieba

from verification.factual.known import Known
from verification.factual.scene import Scene
from verification.knowledge.names import Haystack, name_key
from verification.parsing.clauses import Clause
from verification.parsing.cues import Bag, share_held
from verification.parsing.grammar import marks
from verification.text.sentences import trimmed
from verification.text.spans import Span

_CAPITALISED = re.compile(r"\b[A-Z][\w&-]+(?:(?: (?:of|the|for|and|de|für))* [A-Z][\w&-]+)*")
_ARTICLE = re.compile(r"(?:the|an?) ", re.IGNORECASE)
_MOST_OF_IT = 0.74
_LONGEST_CHINESE_NAME = 14


def is_name(member: Known) -> bool:
    if member.value or _CAPITALISED.fullmatch(member.text):
        return not any(marks(member.language, key).fullmatch(member.text) for key in ("yes", "no"))
    if len(member.text) in (2, 3) and [tag for _, tag in rjieba.tag(member.text)] == ["nr"]:  # A person.
        return True
    endings = list(marks(member.language, "name_endings").finditer(member.text))
    return bool(endings) and endings[-1].end() == len(member.text) <= _LONGEST_CHINESE_NAME


def says_the_name(scene: Scene, member: Known) -> Span | None:
    """In full, by an alias, or by most of its words."""
    clause, key = scene.statement.clause, name_key(member.text)
    haystack = Haystack(clause.text)
    if (place := haystack.text.find(key)) >= 0:
        return haystack.span(place, place + len(key) - 1).shifted(clause.span.start)
    term = scene.inquiry.knowledge.dictionary.lookup(member.text)
    if alias := next((name for name in clause.names if term and name.normal == term.term), None):
        return alias.span
    endings = marks(member.language, "name_endings")
    stem = endings.sub("", member.text)
    if not key.isascii():
        return (
            Span(place, place + len(stem))
            if len(stem) > 1 and (place := clause.source.find(stem, *clause.span)) >= 0
            else None
        )
    words = member.statement.clause.words
    return clause.span if len(words) > 2 and share_held(words, (clause.bag, 1.0)) >= 0.6 else None


def other_name(scene: Scene, member: Known) -> Span | None:
    clause = scene.statement.clause
    subjects = [name.span for name in clause.names if any(name.normal == s.anchor.normal for s in scene.subjects)]
    spans = [*(name.span for name in clause.names), *_latin_names(clause, member), *_chinese_names(clause, member)]
    fresh = (span for span in spans if not any(span.overlaps(subject) for subject in subjects))
    return max(fresh, key=lambda span: span.end - span.start, default=None)


def _latin_names(clause: Clause, member: Known) -> list[Span]:
    spans = []
    for found in _CAPITALISED.finditer(clause.source, *clause.span):
        article = _ARTICLE.match(clause.source, found.start())
        span = Span(article.end() if article else found.start(), found.end())
        cues = [cue for cue in clause.words if span.overlaps(cue.span)]
        opens = span.start == clause.span.start and len(cues) < 2
        follows = [
            cue for cue in clause.words if cue.span.start == span.end + 1 and Bag(member.names[0]).holds(cue) == 1
        ]
        if (
            cues
            and not all(member.bag.holds(cue) == 1 for cue in cues)
            and (not opens or (follows and not cues[0].concepts))
        ):
            spans.append(span)
    return spans


def _chinese_names(clause: Clause, member: Known) -> list[Span]:
    """From a name's ending back to the last word that belongs to something else."""
    spans = []
    attribute = Bag(cue for name in member.names for cue in name)
    for ending in marks(clause.language, "name_endings").finditer(clause.source, *clause.span):
        stops = [name.span.end for name in clause.names]
        stops += [cue.span.end for cue in clause.words if attribute.holds(cue) == 1 and len(cue.stem) > 1]
        stops += [mark.end() for mark in marks(clause.language, "before_name").finditer(clause.source, *clause.span)]
        start = max([clause.span.start, *(stop for stop in stops if stop <= ending.start())])
        if 2 <= ending.start() - start <= _LONGEST_CHINESE_NAME:
            spans.append(Span(start, ending.end()))
    return spans


def filled_slot(scene: Scene, member: Known) -> Span | None:
    """What follows "<attribute> is"."""
    clause = scene.statement.clause
    name = max(member.names, key=lambda name: share_held(name, (clause.bag, 1.0)))
    named = [cue for cue in clause.words if Bag(name).holds(cue) == 1]
    if not named or share_held(name, (clause.bag, 1.0)) < _MOST_OF_IT:
        return None
    copula = marks(clause.language, "copula").search(clause.source, named[0].span.end, clause.span.end)
    start = copula.end() if copula else clause.span.end
    rest = [cue for cue in clause.words if cue.span.start >= start and not cue.light]
    if not rest or len(rest) > 6 or any(member.bag.holds(cue) == 1 for cue in rest):
        return None
    return trimmed(clause.source, Span(rest[0].span.start, rest[-1].span.end))
