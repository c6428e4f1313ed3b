"""How surely a statement speaks of a fact's attribute: by its words, its value's dimension, and its meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import rjieba

from verification.factual.known import Known
from verification.factual.naming import is_name
from verification.factual.scene import Scene, Subject
from verification.parsing.clauses import Clause
from verification.parsing.cues import CONCEPTS, Bag, Cue, cues_of, share_held
from verification.parsing.statements import Statement, implied_concepts
from verification.text.normalise import fold
from verification.values import Quantity
from verification.values.units import OCCASION
from verification.values.vocabulary import vocabulary

_NAMED, _HINTED = 0.74, 0.45  # Shares of the attribute's words.
_AROUND, _SUGGESTED, _BORROWED = 0.9, 0.7, 0.85
_SAME_MEANING, _A_TRACE, _MANY_WORDS = 0.5, 0.3, 3
_PERIODS = frozenset(CONCEPTS["implied_by_rate"].values())
_GROUPS = frozenset(CONCEPTS["groups"])
# Words that go with any attribute.
_NEUTRAL = frozenset(
    {"support", "max", "min", "default", "usual", "standard", "order", "adult", "payment", "request", *_PERIODS}
)


class Fit(IntEnum):
    NONE = 0
    FAINT = 1  # Enough to vouch for a value that agrees.
    LIKELY = 2  # A conflict is an estimate.
    CLEAR = 3  # A conflict is proven.
    EXACT = 4  # The sentence says nothing but this fact, so it may be rewritten.


@dataclass(frozen=True, slots=True, order=True)
class Binding:
    fit: Fit
    score: float
    borrowed: bool = False  # The attribute is in the query or an earlier clause, not the statement's own words.
    doubted: bool = False  # Its words point to an attribute that no fact covers.


UNBOUND = Binding(Fit.NONE, 0.0)


def bind(scene: Scene, subject: Subject, group: Sequence[Known]) -> Binding:
    statement = scene.statement
    names = {name for member in group for name in member.names if name}
    stray = strays(statement.attribute, statement.clause, group)
    if _about_something_else(scene, subject, group, stray):
        return UNBOUND
    return max((_bind_name(scene, subject, group, name, stray) for name in names), default=UNBOUND)


def strays(cues: Iterable[Cue], clause: Clause, group: Sequence[Known]) -> list[Cue]:
    """The words that neither the facts nor a known name account for."""
    return [
        cue
        for cue in cues
        if not (cue.light or cue.concepts & _NEUTRAL or any(name.span.overlaps(cue.span) for name in clause.names))
        and not any(member.bag.holds(cue) >= 0.5 for member in group)
    ]


def _weight(cues: Iterable[Cue]) -> float:
    return sum(cue.weight for cue in cues)


def _bind_name(
    scene: Scene, subject: Subject, group: Sequence[Known], name: Sequence[Cue], stray: list[Cue]
) -> Binding:
    statement, query = scene.statement, scene.conversation.query_bag
    telling = [cue for cue in name if not cue.concepts & _PERIODS or not getattr(statement.value, "per", ())]
    if any(statement.bag.rules_out(cue) for cue in telling):
        return UNBOUND
    name = [
        cue._replace(light=True)
        if cue not in telling or _goes_without_saying(cue, statement, subject, group[0])
        else cue
        for cue in name
    ]
    # With no other words, "standard delivery takes 3 days" gives a delivery time.
    named = _name_of(subject, group[0]) if statement.value and not stray else Bag()
    bags = [(statement.bag, 1.0), (named, 1.0), (scene.around, _AROUND), (_suggested(statement), _SUGGESTED)]
    own = share_held(name, *bags)
    unasked = [cue for cue in stray if query.holds(cue) < 1]
    lenders = (
        [] if _weight(unasked) >= 1 else [(_with_values(clause), _BORROWED) for clause in _lenders(scene, group, name)]
    )
    if not any(query.rules_out(cue) for cue in telling if not statement.bag.holds(cue)) and not _qualified(
        scene.conversation.query, group, name
    ):
        lenders.append((query, _BORROWED))
    score = share_held(name, *bags, *lenders)
    if statement.value and _is_another_attribute(scene, name, stray):
        return Binding(Fit.FAINT, min(score, _HINTED), borrowed=True, doubted=True)
    qualified = _qualified([statement.clause], group, name)
    if (asked := _qualified(scene.conversation.query, group, name)) and scene.around.holds(asked) == 1 and own < 1:
        return UNBOUND
    if qualified and statement.value and (own < 1 or qualified.concepts):
        return UNBOUND
    if own >= _NAMED and not qualified:
        asides = (
            cue for clause in statement.before for cue in strays(clause.words, clause, group) if not clause.values
        )
        if _weight(unasked) >= _MANY_WORDS and _weight(marks_out(name, statement)) == 1 and statement.value:
            return Binding(Fit.LIKELY, own)
        bare = _weight((*stray, *asides)) < 1 and (own == 1 or not stray)
        return Binding(Fit.EXACT if bare else Fit.CLEAR, own)
    if score >= _NAMED and _weight(unasked) < 1 and not qualified:
        return Binding(Fit.CLEAR, score, own < _HINTED)
    if score >= _HINTED and (own >= _HINTED or score >= _NAMED or _weight(unasked) < 1):
        return Binding(Fit.LIKELY, score, own < _HINTED)
    return Binding(Fit.FAINT, score, True)


def marks_out(name: Sequence[Cue], statement: Statement) -> list[Cue]:
    """The words that tell an attribute from others of its sort: the "origination" of "maximum origination fee"."""
    common = _NEUTRAL | _suggested(statement).concepts
    return [cue for cue in name if not cue.light and not cue.concepts & common]


def _is_another_attribute(scene: Scene, name: Sequence[Cue], stray: list[Cue]) -> bool:
    """It has words of its own, and either lacks the attribute's, or only mentions one of them in passing."""
    statement, query = scene.statement, scene.conversation.query_bag
    clause = statement.clause
    if _has_a_substitute(clause, name, stray):
        return True
    if _weight(stray) < 1 or _has_a_telling_unit(statement):
        return False
    marks = marks_out(name, statement)
    said = (cue for cue in clause.cues if not _is_an_occasion(cue, clause, name))
    own = Bag(said, implied_concepts(statement.value) if statement.value else ())
    if not marks:
        return not any(bag.holds(cue) for cue in name if not cue.light for bag in (own, scene.around, query))
    unsaid = [cue for cue in marks if own.holds(cue) < 1]
    if any(clause.bag.holds(cue) == 1 for cue in unsaid):
        return len(unsaid) == len(marks)
    earlier = Bag(cue for part in (*statement.before, *scene.earlier[:2]) for cue in part.cues)
    bags = (own, scene.around, earlier, query)
    if share_held(marks, *((bag, 1.0) for bag in bags)) < _A_TRACE or _has_another_head(marks, stray, bags):
        return True
    asked_too = [cue for cue in stray if query.holds(cue) == 1 and cue.concepts]
    return _weight(marks) <= 1 and _weight(stray) >= _MANY_WORDS and bool(asked_too)


def _has_another_head(marks: Sequence[Cue], stray: list[Cue], bags: Sequence[Bag]) -> bool:
    """沙发退货 shares only its sofa with 沙发发货: the attribute's last word is nowhere, and a known one stands for it.

    By concept, since the characters of 发货 are all there by chance.
    """
    head = marks[-1]
    unsaid = all(head.concepts.isdisjoint(bag.concepts) for bag in bags)
    return bool(head.concepts) and unsaid and any(cue.concepts for cue in stray)


def _has_a_telling_unit(statement: Statement) -> bool:
    """Few things are measured in mg/L, or in requests a second."""
    value = statement.value
    if not isinstance(value, Quantity):
        return False
    counts = value.unit.is_count and value.unit is not OCCASION
    return any(counts or unit.dimension in ("mass", "volume") for unit in value.per)


def _has_a_substitute(clause: Clause, name: Sequence[Cue], stray: list[Cue]) -> bool:
    """美股佣金 is not 港股佣金, nor an "incoming wire fee" an "outgoing wire fee"."""
    lacking = {b.stem for a, b in pairwise(name) if not a.light and not a.concepts and clause.bag.holds(a) < 1}
    return any(
        0 <= cue.span.start - other.span.end <= 1 and not _is_verb(other)
        for cue in clause.words
        if cue.stem in lacking
        for other in stray
    )


def _goes_without_saying(cue: Cue, statement: Statement, subject: Subject, member: Known) -> bool:
    """A word of an attribute that the subject or the value says by itself, as 44 hours does that of "weekly hours"."""
    if cue.concepts == {"usual"} or _name_of(subject, member).holds(cue) == 1:
        return True
    if statement.value and Bag((), implied_concepts(statement.value)).holds(cue) == 1:
        return True
    return isinstance(member.value, Quantity) and cue.stem in member.value.unit.names(member.language)


def _name_of(subject: Subject, member: Known) -> Bag:
    return Bag(cues_of(fold(subject.anchor.normal), member.language))


def _is_verb(cue: Cue) -> bool:
    return cue.is_chinese and rjieba.tag(cue.stem)[0][1] in ("v", "d", "p")


def _is_an_occasion(cue: Cue, clause: Clause, name: Sequence[Cue]) -> bool:
    """In "watched for 30 minutes after the infusion" the infusion says when, not what."""
    if any(word.concepts & {"before", "after"} for word in name) or cue not in clause.words:
        return False
    return bool(vocabulary(clause.language).before("grammar", "occasion")(clause.source, cue.span.start))


def _suggested(statement: Statement) -> Bag:
    value = statement.value
    dimension = ("money" if value.unit.is_money else value.dimension) if isinstance(value, Quantity) else ""
    return Bag((), CONCEPTS["suggested"].get(dimension, ()))


def _with_values(clause: Clause) -> Bag:
    return Bag(clause.cues, (concept for value in clause.values for concept in implied_concepts(value)))


def _lenders(scene: Scene, group: Sequence[Known], name: Sequence[Cue]) -> list[Clause]:
    """In "the fee is 1% for A, and 2% for B" the second clause takes its attribute from the first."""
    clauses = (*scene.statement.before, *scene.earlier[:2])
    return [c for c in clauses if not any(map(c.bag.rules_out, name)) and not _qualified([c], group, name)]


def _qualified(clauses: Iterable[Clause], group: Sequence[Known], name: Sequence[Cue]) -> Cue | None:
    """A stray word just before the attribute's own makes it another: "filter warranty", 托管费."""
    attribute = Bag(name)
    for clause in clauses:
        stray = strays(clause.words, clause, group)
        for first, second in pairwise(clause.words):
            gap = clause.source[first.span.end : second.span.start]
            if (
                first in stray
                and gap in ("", " ", "的", "'s ")
                and attribute.holds(second) == 1
                and _is_noun(first, second, gap)
            ):
                return first
            if attribute.holds(first) == 1 and not first.light and not first.concepts & _NEUTRAL:
                break  # What follows the attribute's first word qualifies nothing: "tokens stay valid".
    return None


def _is_noun(modifier: Cue, head: Cue, gap: str) -> bool:
    """Words such as "maximum" follow verbs as often as nouns, and a lone character is seldom a noun."""
    heads_a_name = not head.concepts or not head.concepts <= _NEUTRAL | {
        "dose",
        "route",
        "store",
        "deadline",
        "frequency",
        "throughput",
    }
    if gap == "的" or not heads_a_name:
        return heads_a_name
    return modifier.weight == 1 and ("fee" in head.concepts or not _is_verb(modifier))


def _about_something_else(scene: Scene, subject: Subject, group: Sequence[Known], stray: list[Cue]) -> bool:
    """A special group that the facts do not cover, or a subject that the dictionary does not know."""
    clause = scene.statement.clause
    covered = {concept for member in group for concept in member.bag.concepts}
    if (
        scene.statement.bag.concepts
        | Bag(c for part in scene.statement.before if not part.values for c in part.cues).concepts
    ) & _GROUPS - covered:
        return True
    if clause.names or (scene.statement.value is None and any(map(is_name, group))):
        return False
    if any(
        part.has("others") and not part.names
        for part in (clause, *scene.statement.before[:1])
        if part is clause or not part.values
    ):
        return True
    return _names_a_stranger(clause, stray) or any(
        _names_a_stranger(part, strays(part.words, part, group))
        for part in scene.statement.before[:1]
        if not subject.named
    )


def _names_a_stranger(clause: Clause, stray: list[Cue]) -> bool:
    unknown = [cue for cue in stray if not cue.concepts]
    if any(
        cue.span.of(clause.source)[0].isupper() and (cue.span.start > clause.span.start or _is_rare(cue, clause))
        for cue in unknown
    ):
        return True
    # The segmenter leaves a name that it does not know as single characters.
    letters = [cue for cue in unknown if cue.is_chinese and len(cue.stem) == 1]
    return any(
        a.span.end == b.span.start and b.span.end + 1 >= c.span.start
        for a, b, c in zip(letters, letters[1:], letters[2:], strict=False)
    )


def _is_rare(opening: Cue, clause: Clause) -> bool:
    """A capital at the start shows a name only if the word then acts as one: "Tessaline has", "Tessaline's"."""
    rest = clause.source[opening.span.start : clause.span.end].split()[:2]
    return rest[0].endswith("'s") or rest[1:] in (["has"], ["offers"], ["charges"], ["allows"], ["gives"])


def means_the_same(scene: Scene, subject: Subject, group: Sequence[Known]) -> float:
    """How near the statement, or the query that it answers, is to the fact, if near enough; else zero."""
    statement, member = scene.statement, group[0]
    clause = statement.clause
    said = clause.text
    for span in sorted([name.span for name in clause.names] + [value.span for value in clause.values], reverse=True):
        said = said[: span.start - clause.span.start] + said[span.end - clause.span.start :]
    asked = scene.inquiry.query.normal
    for anchor in reversed(scene.inquiry.query_anchors):
        asked = asked[: anchor.span.start] + asked[anchor.span.end :]
    vectors = scene.inquiry.tools.models.embedder.embed([member.fact.attribute, said, f"{asked[-200:]} {said}"])
    nearness = float(max(vectors[1:] @ vectors[0]))
    return nearness if nearness >= _SAME_MEANING else 0.0
