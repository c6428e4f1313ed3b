"""A clause against the facts whose value is text: "not refundable", 相对禁忌, the name of an authority."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from verification.factual.attributes import Binding, Fit, bind, marks_out, strays
from verification.factual.conditions import choose
from verification.factual.known import Known, disputes, in_force
from verification.factual.naming import filled_slot, is_name, other_name, says_the_name
from verification.factual.rulings import Ruling
from verification.factual.scene import Scene, Subject
from verification.findings import Kind
from verification.parsing.clauses import Clause, read_clauses
from verification.parsing.cues import Bag, Cue, are_rivals, has_rivals, share_held
from verification.parsing.grammar import Mood, marks
from verification.reasoning.discourse import Link
from verification.text.normalise import fold
from verification.text.spans import Span
from verification.values import Edit
from verification.values.vocabulary import vocabulary

_SAID = 0.74


def rule_on_wording(scenes: Sequence[Scene]) -> Iterator[Ruling]:
    for scene in {scene.statement.clause: scene for scene in scenes}.values():
        scene = replace(scene, statement=replace(scene.statement, value=None))
        for subject in scene.subjects if scene.statement.mood is Mood.ASSERTED else ():
            for group in subject.groups:
                if any(_is_text(member) for member in group) and _situation_holds(scene, group[0]):
                    yield from map(_unless_concluded, _rule(scene, subject, group))


def _unless_concluded(ruling: Ruling) -> Ruling:
    """What follows "so" is drawn from the fact, and the fact's own words would make nonsense of it."""
    clause = ruling.scene.inquiry.reasoning.answer.clause_at(ruling.span) if ruling.edits else None
    return replace(ruling, edits=()) if clause and clause.link is Link.RESULT else ruling


def _is_text(member: Known) -> bool:
    return not member.items and (member.value is None or member.value.kind == "identifier")


def _situation_holds(scene: Scene, member: Known) -> bool:
    """An attribute such as "use in severe kidney disease" holds its own condition."""
    scopes = [
        Bag(c for clause in part for c in clause.cues)
        for part in (scene.sentence, scene.earlier, scene.conversation.query)
    ]
    for cue in filter(has_rivals, member.names[0]):
        deciding = next(
            (bag for bag in (scene.statement.bag, *scopes) if bag.holds(cue) == 1 or bag.rules_out(cue)), None
        )
        if deciding is None or deciding.rules_out(cue):
            return False
    return True


def _rule(scene: Scene, subject: Subject, group: Sequence[Known]) -> Iterator[Ruling]:
    choice = choose(scene, in_force(group, scene.inquiry.tools.as_of))
    binding = bind(scene, subject, group) if choice.facts else None
    if not binding or not binding.fit or not any(_is_in_question(scene, member) for member in choice.facts):
        return
    base = Ruling(scene, subject, (), binding, scene.statement.span)
    rulings = [
        r for member in choice.facts if _is_text(member) for r in _against(replace(base, facts=(member,)), member)
    ]
    if rulings and (disputed := disputes(choice.facts)):
        yield replace(rulings[0], facts=tuple(disputed), kind=Kind.SOURCES_DISAGREE, message="disputed", edits=())
    elif choice.settled:
        yield from rulings
    else:
        agreeing = [ruling for ruling in rulings if ruling.kind is None]
        yield from agreeing or [replace(r, binding=replace(r.binding, fit=Fit.LIKELY), edits=()) for r in rulings]


def _is_in_question(scene: Scene, member: Known) -> bool:
    """A rule on refunds for e-books says nothing of a refund unless e-books are spoken of."""
    clauses = (*scene.sentence, *scene.earlier, *scene.conversation.query)
    spoken, value = Bag(cue for clause in clauses for cue in clause.cues), Bag(member.statement.clause.words)
    particulars = ([cue for cue in marks_out(name, scene.statement) if not cue.concepts] for name in member.names)
    unsaid = ([cue for cue in cues if not value.holds(cue) and spoken.holds(cue) < 1] for cues in particulars)
    return not all(unsaid) or not strays(scene.statement.attribute, scene.statement.clause, [member]) or is_name(member)


def _against(base: Ruling, member: Known) -> Iterator[Ruling]:
    scene = base.scene
    if not is_name(member):
        found = [ruling for part in _parts(member) if (ruling := _against_part(base, member, *part))]
        if found:
            yield from found
            return
    elif span := says_the_name(scene, member):
        denied = not replace(scene.statement.clause, span=Span(scene.statement.clause.span.start, span.end)).polarity
        if not denied or base.binding.fit >= Fit.CLEAR:
            yield replace(base, span=span, kind=Kind.WRONG_POLARITY if denied else None)
        return
    if base.binding.fit >= Fit.LIKELY and scene.statement.clause.polarity:
        span = (is_name(member) and other_name(scene, member)) or filled_slot(scene, member)
        if span:
            yield _replacing(base, member, span)


def _replacing(base: Ruling, member: Known, span: Span) -> Ruling:
    """Other words for the value may be a translation or a paraphrase, which only their meaning can tell."""
    scene = base.scene
    said = span.of(scene.statement.clause.source)
    same_script = said.isascii() == member.text.isascii()
    if not (is_name(member) and same_script):
        vectors = scene.inquiry.tools.models.embedder.embed([said, member.text])
        if float(vectors[0] @ vectors[1]) >= 0.6:
            return replace(base, span=span)
        base = replace(base, binding=replace(base.binding, fit=Fit.LIKELY))
    return replace(base, span=span, kind=Kind.WRONG_ENTITY, edits=(Edit(span, member.written),))


@lru_cache(maxsize=20_000)
def _parts(member: Known) -> list[tuple[Clause, tuple[Cue, ...], bool]]:
    """What the value asserts, clause by clause: its words, and whether it affirms them."""
    for key in ("yes", "no"):
        if marks(member.language, key).fullmatch(member.text):
            text = fold(member.fact.attribute)
            cues = [cue for cue in member.names[0] if not cue.light and cue.concepts != {"support"}]
            return [(Clause(text, Span(0, 0), member.language), tuple(cues), key == "yes")] if cues else []
    found = read_clauses(member.text, Span(0, len(member.text)), (), member.language)
    telling = (
        [
            c
            for c in part.words
            if not c.light
            and (c.concepts - {"support"} or (not c.concepts and not any(c.span.overlaps(n) for n in part.negations)))
        ]
        for part in found
    )
    return [(part, tuple(cues), part.polarity) for part, cues in zip(found, telling, strict=True) if cues]


def _against_part(base: Ruling, member: Known, part: Clause, cues: tuple[Cue, ...], affirmed: bool) -> Ruling | None:
    statement = base.scene.statement
    clause, wanted = statement.clause, Bag(cues)
    held = [cue for cue in statement.attribute if cue in clause.words and wanted.holds(cue) == 1]
    rivals = [c for c in clause.words if wanted.rules_out(c) and any(are_rivals(c, cue) for cue in cues)]
    rivals = [cue for cue in rivals if not any(name.span.overlaps(cue.span) for name in clause.names)]
    share = share_held(cues, (statement.bag, 1.0))
    if rivals and any(statement.bag.rules_out(cue) and cue.stem not in statement.bag.stems for cue in cues):
        share = 0.0  # Two routes share the sense of dosing, and are opposed all the same.
    if rivals and (share < 1 or part.has("only")):
        if not affirmed or not clause.polarity_at(rivals[0].span):
            return replace(base, span=rivals[0].span) if affirmed else None
        naming = Bag(member.names[0]).concepts  # "Given" names the route, and is no part of it.
        span = _run_around(
            rivals[0], [cue for cue in held if not cue.concepts or (cue.concepts & wanted.concepts) - naming], clause
        )
        whole = span != rivals[0].span or len(cues) == 1 or rivals[0].is_chinese
        edits = (Edit(span, _core(part)),) if whole and share < 1 and _same_language(clause, part) else ()
        return replace(base, binding=_proven(base, member), span=span, kind=Kind.WRONG_VALUE, edits=edits)
    if not held or (share < _SAID and (statement.bag.holds(cues[-1]) < 1 or len(cues) > 2)):
        return None
    span = _run_around(held[0], held, clause)
    if clause.polarity_at(span) == affirmed:
        return replace(base, span=span) if share >= _SAID else None
    literal = span.of(clause.source).lower().endswith(cues[-1].span.of(part.source).lower())
    if not (literal or affirmed or clause.has("affirming")) or (
        share < _SAID and strays(statement.attribute, clause, [member])[1:]
    ):
        return None
    span = _with_its_sign(span, clause)
    edits = (Edit(span, _core(part)),) if literal and part.text and _reads_on(span, clause) else ()
    return replace(
        base, binding=_proven(base, member), span=span, kind=Kind.WRONG_POLARITY, edits=edits or _flipped(clause)
    )


def _proven(base: Ruling, member: Known) -> Binding:
    """The value's own words tie the clause to the fact, whatever it calls the attribute, unless it adds a proviso."""
    proviso = any(part.mood is Mood.SUPPOSED for part in base.scene.sentence)
    return Binding(Fit.LIKELY if proviso else Fit.CLEAR, max(base.binding.score, _SAID))


def _same_language(clause: Clause, part: Clause) -> bool:
    return clause.language == part.language and bool(part.text)


def _run_around(centre: Cue, held: Sequence[Cue], clause: Clause) -> Span:
    span = centre.span
    for cue in (*held, *reversed(held)):
        if -1 <= cue.span.start - span.end <= 1 or 0 <= span.start - cue.span.end <= 1:
            span = Span(min(span.start, cue.span.start), max(span.end, cue.span.end))
    return span


def _with_its_sign(span: Span, clause: Clause) -> Span:
    """Take in the "not" or "fully" before the words."""
    for negation in clause.negations:
        if re.fullmatch(" ?|[有需须用可]", clause.source[negation.end : span.start]) and negation.end <= span.start:
            return Span(negation.start, span.end)
    word = vocabulary(clause.language).before("grammar", "intensifiers")(clause.source, span.start)
    return Span(span.start - len(word), span.end)


def _reads_on(span: Span, clause: Clause) -> bool:
    """Swapping the words leaves no stray negation, and cuts no word such as "isn't" in two."""
    whole = (
        not clause.source[span.start - 1 : span.start].isascii()
        or not clause.source[span.start - 1 : span.start].isalpha()
    )
    return whole and all(span.covers(negation) for negation in clause.negations)


def _core(part: Clause) -> str:
    return marks(part.language, "only").sub("", part.text).strip(" .。")


def _flipped(clause: Clause) -> tuple[Edit, ...]:
    """Chinese turns 支持 round with one character, and nothing else in the clause changes."""
    verb = next((cue for cue in clause.words if cue.is_chinese and cue.concepts == {"support"}), None)
    if verb is None or any(negation != (verb.span.start - 1, verb.span.start) for negation in clause.negations):
        return ()
    return (Edit(Span(verb.span.start - len(clause.negations), verb.span.end), "不" * clause.polarity + verb.stem),)
