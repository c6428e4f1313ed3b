"""Weekdays that an answer gives to dates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from verification.reasoning.calendar import day_of
from verification.reasoning.discourse import Discourse
from verification.values import Moment

_NEARBY_DAYS = 100  # A date with no year takes that of a full date no further off than this.
_COMMON_YEARS = (2001, 2002, 2003, 2009, 2010, 2005, 2006)  # One that starts on each weekday.
_MOST_DATES = 20
_LONGEST_JOINT = 40


@dataclass(frozen=True, slots=True)
class NamedDay:
    weekday: Moment
    date: Moment
    right: int
    year_is_stated: bool

    @property
    def holds(self) -> bool:
        return self.weekday.weekday == self.right


def _moments(discourse: Discourse) -> list[Moment]:
    return [value for value in discourse.values if isinstance(value, Moment) and value.minutes is None]


def _is_day(moment: Moment) -> bool:
    return bool(moment.day and moment.month and not moment.ambiguous)


def _pairs(discourse: Discourse) -> dict[Moment, list[Moment]]:
    """Each weekday, with the dates beside it that it may name."""
    found: dict[Moment, list[Moment]] = {}
    for first, second in pairwise(_moments(discourse)):
        for weekday, day, key in ((first, second, "weekday_before"), (second, first, "weekday_after")):
            if weekday.weekday is not None and _is_day(day) and second.span.start - first.span.end < _LONGEST_JOINT:
                joint = discourse.text[first.span.end : second.span.start]
                if discourse.language.pattern("calculating", f"calendar.{key}").match(joint):
                    found.setdefault(weekday, []).append(day)
    return found


def _resolved(day: Moment, references: Sequence[Moment], given: dict[Moment, list[Moment]]) -> date | None:
    if day.year:
        return day_of(day)
    twins = [other for other in references if other.year and (other.month, other.day) == (day.month, day.day)]
    years = {other.year for other in references if other.year and not other.month}
    if twins or len(years) == 1:
        return day_of(day, twins[0].year if twins else years.pop())
    starts = [found for other in references if other.year and (found := day_of(other))]
    # "Today is Monday, 8 May" fixes the days around it in any year, unless a leap day may lie between.
    for weekday, (other, *_) in given.items():
        if not other.year and (other.month in (1, 2)) == (day.month in (1, 2)):
            fitting = (found for year in _COMMON_YEARS if (found := day_of(other, year)))
            starts += [found for found in fitting if found.weekday() == weekday.weekday]
    options = ((day_of(day, start.year + shift), start) for start in starts for shift in (0, 1, -1))
    near = {found for found, start in options if found and abs((found - start).days) <= _NEARBY_DAYS}
    return near.pop() if len(near) == 1 else None


def named_days(answer: Discourse, query: Discourse) -> Iterator[NamedDay]:
    own = _moments(answer)
    if not (weekdays := [moment for moment in own if moment.weekday is not None]):
        return
    asked, pairs, given = _moments(query)[:_MOST_DATES], _pairs(answer), _pairs(query)
    references = [*asked, *own[:_MOST_DATES]]
    unnamed = [day for day in asked if _is_day(day) and not any(day in days for days in given.values())]
    if len(unnamed) == 1 and weekdays[0] not in pairs and _answers_which_day(weekdays[0], answer, query):
        pairs[weekdays[0]] = unnamed if not any(map(_is_day, own)) else []
    for weekday, days in pairs.items():
        clause = answer.clause_at(weekday.span)
        resolved = [(day, _resolved(day, references, given)) for day in days]
        readings = [NamedDay(weekday, day, found.weekday(), bool(day.year)) for day, found in resolved if found]
        if clause and clause.asserted and readings and len(readings) == len(days):
            yield max(readings, key=lambda reading: reading.holds)


def _answers_which_day(weekday: Moment, answer: Discourse, query: Discourse) -> bool:
    clause = answer.clause_at(weekday.span)
    asks = query.language.pattern("calculating", "calendar.weekday_question").search(query.text)
    if not clause or not asks or any(value.kind == "duration" for value in query.values):
        return False
    that_day = answer.language.pattern("calculating", "calendar.that_day").match(clause.before(weekday.span.start))
    return bool(that_day) or (len(answer.values) == 1 and clause.polarity and clause.index < 2)
