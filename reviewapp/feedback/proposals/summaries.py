from django.utils.translation import gettext as _

from verification.learning.lessons import Lesson, LessonKind


def summary_of(lesson: Lesson) -> str:
    """One line, in the reader's language."""
    rule, term = lesson.rule, lesson.term
    if term and not term.reference:
        return _("Add the term “%(term)s”") % {"term": term.term}
    if term:
        return _("Also know %(term)s as %(alias)s") % {"term": term.term, "alias": ", ".join(term.aliases[-1:])}
    assert rule
    if mistake := rule.mistake:
        condition = f" [{mistake.condition}]" if mistake.condition else ""
        if not mistake.wrong:
            return _("Never say “%(said)s”") % {"said": mistake.said} + condition
        about = f"{mistake.subject} · {lesson.fact.attribute}" if lesson.fact else mistake.subject
        return _("%(about)s: %(right)s, not %(wrong)s") % {
            "about": about + condition,
            "right": mistake.right,
            "wrong": mistake.wrong,
        }
    if lesson.kind is LessonKind.DEMOTION:
        return _("Move the rule “%(name)s” to shadow: reviewers keep overruling it") % {"name": rule.name}
    if lesson.kind is LessonKind.ANSWER:
        return _("Answer “%(question)s” with “%(text)s”") % {
            "question": rule.name.rpartition(" #")[0],
            "text": rule.text,
        }
    return _("Stop doubting “%(text)s”") % {"text": rule.text}
