"""A closed list is complete: whatever is named among its members and is not one does not exist."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from verification.factual.attributes import Binding, Fit
from verification.factual.conditions import choose
from verification.factual.known import Known, disputes, in_force
from verification.factual.rulings import Ruling
from verification.factual.scene import Scene
from verification.findings import Kind
from verification.knowledge.names import Haystack, name_key, whole_word
from verification.parsing.clauses import Clause
from verification.parsing.cues import Bag, cues_of, share_held
from verification.parsing.grammar import Mood
from verification.text.sentences import trimmed
from verification.text.spans import Span
from verification.values import Edit
from verification.values.vocabulary import vocabulary

_IDENTIFIER = re.compile(r"[-\w.]+", re.ASCII)
_IN_CODE = re.compile(
    r"`(?:--)?([A-Za-z_][\w-]*)(?: ?[=:][^`]*)?`|[?&]([A-Za-z_]\w*)=|(?<![\w`/.=-])([a-z]+(?:_[a-z0-9]+)+|[a-z]+(?==)"
    r"|(?<=[一-鿿 ])(?!(?:required|optional|same|following|query|first|last|that|this|the|one|each|every|which|any"
    r"|such|an?|no|right|correct)\b)[a-z]+(?= parameter\b| ?参数))",
    re.ASCII,
)
_JOINT = re.compile(r",? (?:and|or|y|o|und|oder) |, ?|[、，/]|以及|[和与及或]")
_NEXT_MEMBER = re.compile(
    r"(?:[A-Z][\w+.-]*\w(?: [A-Z]\w+)*|[\w+-]+(?: [\w-]+)?(?=[,.;]|$| and | or )"
    r"|[一-鿿]{2,5}?(?=[、，。和与及或等]|[二两三四五六]种|$))",
    re.ASCII,
)
_NAMED, _MISSPELT, _SAME_MEANING = 0.6, 80, 0.75


def rule_on_lists(scenes: Sequence[Scene]) -> Iterator[Ruling]:
    for scene in {scene.statement.clause: scene for scene in scenes}.values():
        for subject in scene.subjects:
            lists = [group for group in subject.groups if group[0].items]
            listed = {name_key(item) for group in lists for member in group for item in member.items}
            for group in lists:
                choice = choose(scene, in_force(group, scene.inquiry.tools.as_of))
                if choice.facts and (binding := _bind(scene, choice.facts)).fit:
                    base = Ruling(scene, subject, tuple(choice.facts), binding, scene.statement.span)
                    yield from _rule(base, listed if len(lists) > 1 and binding.borrowed else set())


def _mentions(clause: Clause, facts: Sequence[Known]) -> list[Span]:
    haystack = Haystack(clause.text)
    keys = {name_key(item) for member in facts for item in member.items}
    places = (haystack.span(m.start(), m.end() - 1) for key in keys for m in re.finditer(re.escape(key), haystack.text))
    return sorted(filter(None, (whole_word(clause.source, span.shifted(clause.span.start)) for span in places)))


def _bind(scene: Scene, facts: Sequence[Known]) -> Binding:
    own = Bag(cue for clause in scene.sentence for cue in clause.cues)
    named, asked = (
        max(share_held(n, (bag, 1.0)) for n in facts[0].names) for bag in (own, scene.conversation.query_bag)
    )
    if named >= _NAMED or any(_mentions(clause, facts) for clause in scene.sentence):
        return Binding(Fit.CLEAR, max(named, _NAMED), borrowed=named < _NAMED)
    coded = any("_" in item for item in facts[0].items)
    return Binding(Fit.LIKELY if asked >= _NAMED or coded else Fit.NONE, asked, borrowed=True)


def _rule(base: Ruling, listed_elsewhere: set[str]) -> Iterator[Ruling]:
    scene, items = base.scene, [item for member in base.facts for item in member.items]
    clause = scene.statement.clause
    mentions = _mentions(clause, base.facts)
    coded = all(_IDENTIFIER.fullmatch(item) and item.islower() for item in items) and any(
        "_" in item or "-" in item for item in items
    )
    strangers = (
        _strange_codes(scene)
        if coded or "parameter" in base.facts[0].bag.concepts
        else _strange_members(scene, base.facts)
    )
    known = {*map(name_key, items), *listed_elsewhere}
    for span in (*mentions, *(span for span in strangers if name_key(span.of(clause.source)) not in known)):
        affirmed, is_member = _is_affirmed(scene, span), span in mentions
        key = name_key(span.of(clause.source))
        if is_member and not all(key in map(name_key, member.items) for member in disputes(base.facts)):
            yield replace(base, span=span, kind=Kind.SOURCES_DISAGREE, message="disputed")
        elif affirmed == is_member:
            yield replace(base, span=span)
        elif clause.mood in (Mood.REPORTED, Mood.ASKED):
            continue
        elif affirmed:
            yield _invented(base, span, items)
        elif _denies_that_it_exists(clause, span, base.facts[0]):
            yield replace(base, span=span, kind=Kind.WRONG_POLARITY, message="listed")


def _is_affirmed(scene: Scene, span: Span) -> bool:
    """In "no `a`, `b` or `c`" and "`a`, `b` are unsupported" one negation serves the whole run."""
    statement = scene.statement
    clause = statement.clause
    if clause.negations or len(clause.words) > 3 or clause.has("affirming") or "support" in clause.bag.concepts:
        return clause.polarity_at(span)
    verbs = (
        c
        for c in (*statement.before, *statement.after)
        if c.negations or len(c.words) > 2 or "support" in c.bag.concepts
    )
    return bool(clause.has("contrast") or clause.has("only")) or next(verbs, clause).polarity


def _denies_that_it_exists(clause: Clause, span: Span, member: Known) -> bool:
    """ "There is no `cursor`" does; "you need not pass `cursor`" does not."""
    denial = vocabulary(clause.language).before("grammar", "lacking")
    return bool(denial(clause.source, span.start - (clause.source[span.start - 1] == "`")))


def _invented(base: Ruling, span: Span, items: Sequence[str]) -> Ruling:
    source = base.scene.statement.clause.source
    said = span.of(source)
    if source[span.start - 1 : span.start] == "`" == source[span.end : span.end + 1]:
        marked = Span(span.start - 1, span.end + 1)
    else:
        marked = span
    near = [
        item
        for item in items
        if fuzz.ratio(name_key(item).replace("_", ""), name_key(said).replace("_", "")) >= _MISSPELT
    ]
    edits = tuple(Edit(span, item) for item in near)
    return replace(base, span=marked, kind=Kind.INVENTED_VALUE, message="not_listed", edits=edits)


def _strange_codes(scene: Scene) -> list[Span]:
    """Names written as code, but not a member's own values, nor what the sentence says comes back."""
    statement = scene.statement
    clause, source = statement.clause, statement.clause.source
    assigning = vocabulary(clause.language).before("grammar", "assigning")
    spans: list[Span] = []
    assigned = any(
        assigning(source, found.start())
        for part in statement.before[:2]
        if part.source is source and len(clause.words) < 3
        for found in _IN_CODE.finditer(source, *part.span)
    )
    for found in _IN_CODE.finditer(source, *clause.span):
        span = Span(*found.span(found.lastindex or 0))
        joined = bool(spans or assigned) and not any(
            cue.span.end <= found.start()
            and not _in_code(cue.span, source)
            and cue.span.start > (spans[-1].end if spans else 0)
            for cue in clause.words
        )
        assigned = bool(assigning(source, found.start()) and "_" not in span.of(source)) or (assigned and joined)
        if not assigned:
            spans.append(span)
    elsewhere = (part.has("response") for part in (clause, *(statement.before[:1] if len(clause.words) < 4 else ())))
    cut = min((mark.start() for mark in elsewhere if mark and not _in_code(Span(*mark.span()), source)), default=None)
    return [span for span in spans if cut is None or (span.end < cut and "parameter" in clause.bag.concepts)]


def _in_code(span: Span, source: str) -> bool:
    return source.count("`", max(0, span.start - 80), span.start) % 2 == 1


def _strange_members(scene: Scene, facts: Sequence[Known]) -> list[Span]:
    """Words that a comma or "and" joins to a member, or that stand alone where a member would."""
    statement = scene.statement
    clause, source = statement.clause, statement.clause.source
    parts = [part for part in (*statement.before, clause) if part.source is source]
    places = [span.end for part in parts for span in _mentions(part, facts)]
    places += [cue.span.end for cue in clause.words if "support" in cue.concepts]
    spans: list[Span] = []
    for place in places:
        joint = _JOINT.match(source, place)
        start = joint.end() if joint else place + (source[place : place + 1] == " ")
        member = _NEXT_MEMBER.match(source, start, statement.after[-1].span.end if statement.after else clause.span.end)
        is_verb = any(cue.span.end == place and "support" in cue.concepts for cue in clause.words)
        span = trimmed(source, Span(*member.span())) if member and (joint or is_verb) else None
        if span and span not in spans and _is_like_a_member(scene, span, facts, joined=bool(joint)):
            spans.append(span)
            places.append(span.end)
    return [span for span in spans if clause.span.covers(span)]


def _is_like_a_member(scene: Scene, span: Span, facts: Sequence[Known], *, joined: bool) -> bool:
    clause, items = scene.statement.clause, [item for member in facts for item in member.items]
    said = span.of(clause.source)
    cues = cues_of(said, clause.language)
    if not cues or any(name_key(item) in name_key(said) or name_key(said) in name_key(item) for item in items):
        return False
    if all(cue.light or Bag(facts[0].names[0]).holds(cue) == 1 for cue in cues) or cues[0].span.start:
        return False
    if said.isascii() and all(item[0].isupper() for item in items) and not said[0].isupper():
        return False
    vectors = scene.inquiry.tools.models.embedder.embed([said, *items[:30]])
    nearness = float(max(vectors[1:] @ vectors[0]))
    translated = said.isascii() != items[0].isascii() and nearness >= _SAME_MEANING
    return not translated and (joined or nearness >= 0.4)
