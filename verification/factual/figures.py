"""A stated value against the facts that have one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verification.factual.attributes import Binding, Fit, bind, means_the_same
from verification.factual.conditions import choose
from verification.factual.known import Known, disputes, in_force
from verification.factual.roles import asserts_a_fact, could_be, is_advice_within, is_approved, says_the_limit
from verification.factual.rulings import Ruling
from verification.factual.scene import Scene, Subject
from verification.findings import Kind
from verification.parsing.comparing import Agreement, Aspect, Comparison, compare, limit_of
from verification.parsing.statements import Statement
from verification.values import Edit, Moment, Quantity, Value
from verification.values.numerals import decimal_text
from verification.values.periods import period_like, read_periods
from verification.values.units import OCCASION

_AGREEING_EDGE = 0.3  # By how much another attribute must fit better to outweigh one whose value agrees.


def rule_on_values(scenes: Sequence[Scene]) -> Iterator[Ruling]:
    for scene in (*(scene for scene in scenes if scene.statement.value), *_with_periods(scenes)):
        assert scene.statement.value
        scene.inquiry.tools.check_deadline()
        if scene.statement.value.confidence >= 0.9:
            rulings = [ruling for subject in scene.subjects if (ruling := _best_ruling(scene, subject))]
            shared = scene.statement.clause.has("both")
            yield from rulings if shared else sorted(rulings, key=_preference, reverse=True)[:1]


def _with_periods(scenes: Sequence[Scene]) -> Iterator[Scene]:
    """ "Monthly" is a value only to a subject that has a frequency."""
    for scene in {scene.statement.clause: scene for scene in scenes}.values():
        facts = (member for subject in scene.subjects for group in subject.groups for member in group)
        clause = scene.statement.clause
        if any(isinstance(member.value, Quantity) and member.value.recurring for member in facts):
            rates = [value for value in clause.values if isinstance(value, Quantity) and (value.per or value.recurring)]
            for period in () if rates else read_periods(clause.source, clause.language, clause.span):
                described = [cue for cue in clause.words if 0 <= cue.span.start - period.span.end <= 1]
                if not any("fee" in cue.concepts or cue.light for cue in described):  # "The annual fee".
                    yield replace(scene, statement=replace(scene.statement, value=period))


def _preference(ruling: Ruling) -> float:
    return ruling.binding.score + _AGREEING_EDGE * (ruling.kind is None) + 0.1 * ruling.subject.named


def _best_ruling(scene: Scene, subject: Subject) -> Ruling | None:
    rulings, rivals = [], [0.0]
    for group in subject.groups:
        if any(could_be(scene, member) for member in group) and (binding := bind(scene, subject, group)).fit:
            ruling = _rule(scene, subject, group, binding)
            rulings += [ruling] if ruling else []
            rivals.append(binding.score)
    best = max(rulings, key=_preference, default=None)
    return None if best and best.kind and best.binding.score < max(rivals) else best


def _rule(scene: Scene, subject: Subject, group: Sequence[Known], binding: Binding) -> Ruling | None:
    statement, current = scene.statement, in_force(group, scene.inquiry.tools.as_of)
    choice = choose(scene, current)
    compared = {member: _compare(scene, member) for member in choice.facts if could_be(scene, member)}
    agreeing = tuple(member for member, result in compared.items() if result.agreement is Agreement.AGREES)
    ruling = Ruling(scene, subject, agreeing or tuple(compared), binding, statement.span)
    conflicts = {member: result for member, result in compared.items() if result.agreement is Agreement.CONFLICTS}
    if (agreeing or conflicts) and (disputed := disputes(choice.facts)):
        touched = agreeing or binding.fit >= Fit.LIKELY
        return (
            replace(ruling, facts=tuple(disputed), kind=Kind.SOURCES_DISAGREE, message="disputed") if touched else None
        )
    if binding.doubted:  # The same figure for another attribute is no support.
        return _over_the_limit(ruling, choice.facts)
    if agreeing and conflicts and not choice.settled:
        return replace(ruling, kind=Kind.PROVISO_OMITTED, message="condition_left_out")
    if not conflicts or (len(conflicts) < len(compared) and not choice.settled):
        if over := _over_the_limit(ruling, choice.facts):
            return over
        narrower = any(result.agreement is Agreement.NARROWER for result in compared.values())
        return ruling if agreeing or (narrower and binding.fit >= Fit.LIKELY) else None
    ruling = replace(ruling, facts=tuple(conflicts))
    lapsed = [m for m in group if m not in current and m.value and _compare(scene, m).agreement is Agreement.AGREES]
    if lapsed and _speaks_of_another_time(scene):
        return replace(ruling, facts=tuple(lapsed))
    if lapsed:
        ruling = replace(ruling, kind=Kind.SUPERSEDED, message="superseded")
    return _conflict(ruling, conflicts, group, settled=choice.settled)


def _compare(scene: Scene, member: Known) -> Comparison:
    result = compare(scene.statement, member.statement, aligned=True)
    if result.agreement is Agreement.NARROWER and says_the_limit(scene, member):
        return Comparison(Agreement.CONFLICTS, right=member.value)
    return result


def _speaks_of_another_time(scene: Scene) -> bool:
    clauses = (*scene.sentence, *scene.conversation.query)
    dates = (value for clause in clauses for value in clause.values if value is not scene.statement.value)
    return any(clause.has("past") for clause in clauses) or any(
        isinstance(v, Moment) and v.kind == "date" for v in dates
    )


def _conflict(
    ruling: Ruling, conflicts: dict[Known, Comparison], group: Sequence[Known], *, settled: bool
) -> Ruling | None:
    scene, binding = ruling.scene, ruling.binding
    member, result = next(iter(conflicts.items()))
    approved = is_approved(scene, member)
    if not (approved or asserts_a_fact(scene, member, binding, result)) or is_advice_within(scene, member):
        return None
    if binding.fit is Fit.FAINT:
        if not (nearness := means_the_same(scene, ruling.subject, group)):
            return None
        binding = Binding(Fit.LIKELY, nearness, borrowed=True)
    if not settled:
        binding = replace(binding, fit=min(binding.fit, Fit.CLEAR if len(conflicts) > 1 else Fit.LIKELY))
    if result.aspect is Aspect.POLARITY:
        return replace(ruling, binding=binding, kind=Kind.WRONG_POLARITY)
    limit_asked = scene.conversation.query_bag.concepts & {"max", "min"}
    same_role = limit_of(scene.statement) or limit_asked or not limit_of(member.statement) or binding.fit >= Fit.CLEAR
    rights = [c.right for c in conflicts.values() if c.right and same_role and not (approved and scene.echoes_query)]
    edits = tuple(dict.fromkeys(filter(None, (_edit(scene.statement, right) for right in rights))))
    return replace(ruling, binding=binding, kind=ruling.kind or Kind.WRONG_VALUE, edits=edits)


def _edit(statement: Statement, right: Value) -> Edit | None:
    said = statement.value
    assert said
    if (
        isinstance(said, Quantity)
        and isinstance(right, Quantity)
        and said not in statement.clause.values
        and said.recurring
    ):
        words = period_like(right.unit, said) if right.amount == 1 else None
        interval = f"{decimal_text(right.amount)} {right.unit.name(said.language, right.amount)}"
        spaced = interval.replace(" ", "") if said.language.code == "zh" else interval
        return Edit(said.span, words or said.language.message("facts", "every", interval=spaced))
    return said.restate(right)


def _over_the_limit(ruling: Ruling, facts: Sequence[Known]) -> Ruling | None:
    """One dose, or all the day's doses, against a daily maximum."""
    scene = ruling.scene
    dose = scene.statement.value
    if not isinstance(dose, Quantity) or dose.per != (OCCASION,) or not scene.statement.clause.polarity:
        return None
    counts = (v for clause in scene.sentence for v in clause.values if isinstance(v, Quantity) and v.unit is OCCASION)
    times = next((count.amount for count in counts if [unit.symbol for unit in count.per] == ["d"]), 1)
    limits = [m.value for m in facts if isinstance(m.value, Quantity) and limit_of(m.statement) < 0]
    daily = [v for v in limits if v.dimension == dose.dimension and [unit.symbol for unit in v.per] == ["d"]]
    if (
        not daily
        or any(dose.base * times <= limit.base for limit in daily)
        or any(c.has("weighing") for c in scene.sentence)
    ):
        return None
    total = f"{decimal_text(dose.amount * times)} {dose.unit.symbol}"
    binding = Binding(Fit.CLEAR, 1.0)
    return replace(
        ruling, facts=tuple(facts), binding=binding, kind=Kind.WRONG_VALUE, message="over_limit", total=total
    )
