"""Not every figure near an attribute is its value. It may be the user's own, a condition, a sum or advice."""

import math

from verification.binding.figures import spread
from verification.factual.attributes import Binding, Fit
from verification.factual.known import Known
from verification.factual.scene import Scene
from verification.parsing.comparing import Aspect, Comparison, limit_of
from verification.parsing.grammar import Mood, marks
from verification.values import Moment, Quantity, Relation
from verification.values.measures import comparable
from verification.values.units import BARE, OCCASION
from verification.values.vocabulary import vocabulary

_WORLDS_APART = math.log(200)  # Five years is no slip for six hours.


def could_be(scene: Scene, member: Known) -> bool:
    """Is the stated value of the fact's sort at all?"""
    said, true = scene.statement.value, member.value
    if said is None or true is None:
        return False
    if not (isinstance(said, Quantity) and isinstance(true, Quantity)):
        return said.kind == true.kind
    if said.ordinal or (said.recurring and not true.recurring) or _is_time_for_dues(scene, said, member, true):
        return False
    if said.unit is BARE and true.unit is not BARE and not true.unit.is_count and not said.per:
        return said.span.end >= scene.statement.clause.span.end - 1 or _follows_its_like(scene, true)
    if true.unit is BARE and said.unit is not BARE:
        return said.unit.is_count or said.unit.is_money or said.amount == true.amount
    return any(comparable(unit, true.unit) for unit in (said.unit, *said.other_units)) or said.amount == true.amount


def _is_time_for_dues(scene: Scene, said: Quantity, member: Known, true: Quantity) -> bool:
    """Two months' rent is a sum of money, which "within seven days" is not."""
    if true.dimension != "time" or not member.statement.clause.has("dues"):
        return False
    clause = scene.statement.clause
    is_deadline = said.bound_span and marks(clause.language, "within").search(clause.source, *said.bound_span)
    return bool(is_deadline) or (said.unit not in (true.unit, BARE) and not clause.has("dues"))


def _follows_its_like(scene: Scene, true: Quantity) -> bool:
    """The 60 in "1,200 requests a minute on Pro, and 60 on Free"."""
    said, words = scene.statement.span, scene.statement.clause.words
    counts_something = any(0 <= cue.span.start - said.end <= 1 for cue in words)
    earlier = (value for clause in scene.statement.before for value in clause.values)
    return not counts_something and any(isinstance(v, Quantity) and v.dimension == true.dimension for v in earlier)


def asserts_a_fact(scene: Scene, member: Known, binding: Binding, result: Comparison) -> bool:
    statement, clause = scene.statement, scene.statement.clause
    if statement.mood is not Mood.ASSERTED or any(
        part.mood is Mood.REPORTED for part in (*statement.before[:1], *statement.after[:1]) if not part.values
    ):
        return False
    if _is_a_condition(scene, member) or _is_weighed(scene) or _is_a_multiple(scene, member):
        return False
    if any(
        (mark := clause.has(key)) and mark[0].lower() not in member.fact.attribute.lower() for key in ("change", "past")
    ):
        return False
    if (scene.echoes_query and clause.has("own")) or _is_a_difference(scene):
        return False
    if result.aspect is Aspect.POLARITY:
        return binding.fit >= Fit.CLEAR
    if isinstance(statement.value, Quantity) and isinstance(member.value, Quantity):
        return _asserts_a_quantity(scene, statement.value, member, member.value, binding)
    return clause.polarity or binding.fit >= Fit.CLEAR


def _asserts_a_quantity(scene: Scene, said: Quantity, member: Known, true: Quantity, binding: Binding) -> bool:
    statement = scene.statement
    if said.relation(true) is Relation.INCOMPARABLE and (
        binding.fit < Fit.LIKELY or limit_of(statement) != limit_of(member.statement)
    ):
        return False
    if BARE in (said.unit, true.unit) and not said.per and binding.fit < Fit.LIKELY:
        return False
    if said.amount != true.amount and binding.fit < Fit.CLEAR and spread(said, true) > _WORLDS_APART:
        return False
    if true.recurring and not (
        said.recurring or said.unit is OCCASION or (binding.fit >= Fit.CLEAR and "frequency" in statement.bag.concepts)
    ):
        return False
    # "Do not store it at 25°C" and "$50 is not enough" deny the figure without standing next to it.
    negative = not statement.clause.polarity and "free" not in statement.bag.concepts
    return not negative or (limit_of(statement) == limit_of(member.statement) != 0 and not said.bound_span)


def _is_a_condition(scene: Scene, member: Known) -> bool:
    said = scene.statement.value
    conditions = (m.condition for s in scene.subjects for group in s.groups for m in group if m.condition)
    wanted = [value for condition in conditions for value in condition.values]
    is_age = isinstance(said, Quantity) and scene.statement.clause.has("age") and "age" not in member.bag.concepts
    if said and scene.echoes_query and member.condition and _words_after(scene) & member.condition.bag.stems:
        return True  # "With eight years of service".
    bounded = getattr(said, "bound", "") or scene.echoes_query
    return bool(is_age and said and said.kind == "duration" and said.text.endswith(("岁", "year", "years"))) or any(
        said and bounded and said.relation(value).agrees for value in wanted
    )


def _words_after(scene: Scene) -> set[str]:
    return {cue.stem for cue in scene.statement.clause.words if cue.span.start >= scene.statement.span.end}


def _is_weighed(scene: Scene) -> bool:
    """ "600 mg is over the daily maximum" does not say that the maximum is 600 mg."""
    statement = scene.statement
    clause, weighing = statement.clause, marks(statement.clause.language, "weighing")
    if weighing.search(clause.source, statement.span.end, clause.span.end):
        return True
    following = [part for part in statement.after[:1] if not limit_of(statement)]
    return any(part.has("weighing") for part in following) or (
        scene.echoes_query and any(p.has("weighing") for p in scene.sentence)
    )


def _is_a_difference(scene: Scene) -> bool:
    """ "50 km further than the other", 比另一款多跑50公里."""
    clause, span = scene.statement.clause, scene.statement.span
    words = vocabulary(clause.language)
    return bool(
        words.after("grammar", "difference_after").match(clause.source, span.end)
        or (clause.has("comparing") and words.before("grammar", "difference_before")(clause.source, span.start))
    )


def _is_a_multiple(scene: Scene, member: Known) -> bool:
    """Three at $5 come to $15."""
    said, true = scene.statement.value, member.value
    if not (isinstance(said, Quantity) and isinstance(true, Quantity) and true.base):
        return False
    nearby = (value for clause in (*scene.sentence, *scene.conversation.query) for value in clause.values)
    factors = [v.amount for v in nearby if isinstance(v, Quantity) and v is not said and _can_multiply(v, true)]
    return said.dimension == true.dimension and said.base / true.base in factors


def _can_multiply(factor: Quantity, true: Quantity) -> bool:
    """A dose for the whole day is not multiplied by "twice a day", nor by another dose."""
    rates = {unit.dimension for unit in true.per}
    if factor.unit is OCCASION and factor.per and "time" in rates:
        return False
    is_another_dose = factor.dimension == true.dimension in {"mass", "volume"} - rates
    return factor.amount != 1 and not is_another_dose


def says_the_limit(scene: Scene, member: Known) -> bool:
    """A figure inside a limit is wrong all the same if it is offered as the limit."""
    limit, statement = limit_of(member.statement), scene.statement
    if not limit or scene.echoes_query or limit_of(statement) or getattr(member.value, "high", None) is not None:
        return False
    concept = "max" if limit < 0 else "min"
    lent = concept in scene.around.concepts or any(concept in part.bag.concepts for part in statement.before)
    return lent or concept in scene.conversation.query_bag.concepts or (limit > 0 and not statement.clause.has("own"))


def is_advice_within(scene: Scene, member: Known) -> bool:
    """To suggest reporting within a day does not deny a deadline of two."""
    said, true = scene.statement.value, member.value
    advice = any(clause.has("mere_advice") for clause in (scene.statement.clause, *scene.statement.before[:1]))
    if not (advice and isinstance(said, Quantity) and isinstance(true, Quantity)) or "usual" in member.bag.concepts:
        return False
    return true.admits(said) if true.high is not None else true.bounded(limit_of(member.statement) or -1).admits(said)


def is_approved(scene: Scene, member: Known) -> bool:
    """The sentence calls a figure fine, and it lies outside the fact's range."""
    true = member.value
    if isinstance(scene.statement.value, Moment) or not (isinstance(true, Quantity) and true.high is not None):
        return False
    plain = all(c.polarity and c.mood is Mood.ASSERTED and not c.has("weighing") for c in scene.sentence)
    return plain and scene.echoes_query and any(clause.has("approving") for clause in scene.sentence)
