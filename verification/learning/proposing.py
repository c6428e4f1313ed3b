"""All that one decision teaches. It uses no model, so it is quick enough to run with the decision."""

from collections.abc import Iterator
from itertools import islice

from verification.inquiry import Inquiry
from verification.knowledge.approved import question_of
from verification.knowledge.conditions import Condition
from verification.knowledge.rules import Rule, RuleKind
from verification.learning.corrections import Correction
from verification.learning.dismissals import from_dismissal
from verification.learning.edits import EditedClaim, edited_claims
from verification.learning.lessons import Lesson, LessonKind, Reviewed, key_of, rule_name
from verification.learning.privacy import holds_details, is_personal
from verification.recall.naming import names_in
from verification.text.languages import every_pattern
from verification.text.normalise import normalise

_MOST_LESSONS = 10
_LONGEST_QUESTION = 200


def lessons_from(reviewed: Reviewed, inquiry: Inquiry) -> list[Lesson]:
    """`inquiry` is of the original answer, with the knowledge now in force."""
    return list({lesson.key: lesson for lesson in islice(_lessons(reviewed, inquiry), _MOST_LESSONS)}.values())


def _lessons(reviewed: Reviewed, inquiry: Inquiry) -> Iterator[Lesson]:
    edits = _edits(reviewed, inquiry)[:_MOST_LESSONS]
    for edit in edits:
        yield from Correction(reviewed, inquiry, edit).lessons()
    for place in reviewed.dismissed[:_MOST_LESSONS]:
        if lesson := from_dismissal(reviewed.assessment.findings[place], reviewed, inquiry):
            yield lesson
    rewritten = reviewed.edited and len(edits) == len(inquiry.claims) and not any(edit.swaps for edit in edits)
    if rewritten and (lesson := _approved_answer(reviewed, inquiry)):
        yield lesson


def _edits(reviewed: Reviewed, inquiry: Inquiry) -> list[EditedClaim]:
    """A rejection strikes out the sentences that were marked, or the only one that there is."""
    if reviewed.edited:
        return list(edited_claims(inquiry.response.normal, normalise(reviewed.edited).normal, inquiry.language))
    if not reviewed.rejected:
        return []
    marks = reviewed.faulted
    marked = (c for c in inquiry.claims if any(inquiry.response.to_original(c.span).overlaps(mark) for mark in marks))
    return [EditedClaim(claim, "") for claim in marked]


def _approved_answer(reviewed: Reviewed, inquiry: Inquiry) -> Lesson | None:
    """Only where the question stands alone, and neither it nor the answer is about the one who asked."""
    answer, query = reviewed.answer, inquiry.query.normal
    question, text = question_of(query), normalise(reviewed.edited).normal
    follows_on = answer.history and not names_in(query)
    from_a_tool = any(not isinstance(passage, str) for passage in answer.context)
    if not 0 < len(question) <= _LONGEST_QUESTION or follows_on or from_a_tool or is_personal(text, reviewed):
        return None
    if holds_details(query, reviewed) or every_pattern("learning", "personal.query").search(query):
        return None
    key = key_of(answer.domain, "answer", question, text)
    when = Condition({"field": "question", "op": "eq", "value": question})
    name = rule_name(question, key_of(question))  # So that a later answer to this question replaces this one.
    rule = Rule(name=name, kind=RuleKind.ANSWER, domain=answer.domain, when=when, text=reviewed.edited)
    return Lesson(kind=LessonKind.ANSWER, key=key, rule=rule)
