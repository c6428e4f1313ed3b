"""A choice between two things that goes against their figures: A costs $120 and B $84, "so A is cheaper"."""

import re
from collections.abc import Iterator, Sequence

from verification.reasoning.comparisons import Placed, distinct, placed_values
from verification.reasoning.conclusions import NonSequitur
from verification.reasoning.discourse import Discourse, Link, LinkedClause
from verification.reasoning.order import order
from verification.reasoning.steps import Certainty
from verification.text.spans import Span

_LETTER_NAME = re.compile(r"(?<![A-Za-z])[A-D](?![A-Za-z'])|[甲乙丙]")
_CLAUSES_AROUND = 6


def _names(clause: LinkedClause, within: Span) -> set[str]:
    letters = {span.of(clause.source) for span in clause.find(_LETTER_NAME) if within.covers(span) and span.start}
    return letters | {cue.stem for cue in clause.topic if within.covers(cue.span)}


def _options(figures: Sequence[Placed], answer: Discourse) -> list[set[str]]:
    """For each figure, the words that lead up to it and not to the other."""
    described, start = [], figures[0].clause.sentence[0].span.start
    for placed in figures:
        stretch = Span(max(start, placed.clause.sentence[0].span.start), placed.value.span.end)
        described.append({name for clause in placed.clause.sentence for name in _names(clause, stretch)})
        start = stretch.end
    return [described[0] - described[1], described[1] - described[0]]


def wrong_choices(answer: Discourse, query: Discourse) -> Iterator[NonSequitur]:
    for clause in answer.clauses if len(answer.values) > 1 else ():
        if clause.values or not clause.asserted or clause.link is Link.CONCESSION or clause.supposed:
            continue
        for key, wanted in (("less", -1), ("more", 1)):
            if (marks := clause.find(clause.language.pattern("comparing", f"choices.{key}"))) and clause.polarity:
                yield from _judge(clause, marks[0], wanted, answer, query)


def _judge(clause: LinkedClause, mark: Span, wanted: int, answer: Discourse, query: Discourse) -> Iterator[NonSequitur]:
    nearby = answer.earlier(clause, _CLAUSES_AROUND)[::-1] if clause.index else answer.later(clause, _CLAUSES_AROUND)
    figures = placed_values([part for part in nearby if part.asserted])
    kinds = clause.language.get("comparing", "choices.kinds") or {}
    kind = next(
        (kind for kind, cues in kinds.items() if any(cue in mark.of(answer.text).lower() for cue in cues)), None
    )
    figures = [placed for placed in figures if placed.value.kind == (kind or figures[-1].value.kind)]
    last = figures[-2:]
    if len(distinct(figures)) != 2 or not (position := order(last[0].value, last[1].value)):
        return
    rates = {getattr(placed.value, "per", ()) for placed in last}
    more_in_query = (
        len(distinct([p for p in placed_values(query.clauses[:12]) if p.value.kind == last[0].value.kind])) > 2
    )
    unworked = more_in_query and any(p.value.relation(v).agrees for p in last for v in query.values[:40])
    subject = _names(clause, Span(clause.span.start, mark.start))
    options = _options(last, answer)
    chosen = [bool(subject & names) for names in options]
    qualified = any(cue.span > mark and not any(c.bag.holds(cue) for c in query.clauses[:12]) for cue in clause.topic)
    if (
        len(rates) > 1
        or unworked
        or qualified
        or chosen.count(True) != 1
        or not subject <= options[0] | options[1] | _all_names(query, last)
    ):
        return
    if (position if chosen[0] else -position) != wanted:
        yield NonSequitur(last[chosen.index(True)].clause, clause, None, Certainty.LIKELY)


def _all_names(query: Discourse, figures: Sequence[Placed]) -> set[str]:
    clauses = [*query.clauses[:12], *(part for placed in figures for part in placed.clause.sentence)]
    return {name for clause in clauses for name in _names(clause, clause.span)}
