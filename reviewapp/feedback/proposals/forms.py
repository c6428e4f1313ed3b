"""A curator's edit of a proposal."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from reviewapp.feedback.rules.fields import MISTAKE_FIELDS, text_field
from verification.knowledge.rules import Mistake, RuleKind
from verification.learning.lessons import Lesson, LessonKind
from verification.text.normalise import fold


class LessonForm(forms.Form):
    """It has the fields that its kind of lesson has. `amended` is the lesson as edited."""

    def __init__(self, lesson: Lesson, data: Any = None) -> None:
        super().__init__(data)
        self.amended = lesson
        rule, fact, term = lesson.rule, lesson.fact, lesson.term
        if rule and rule.mistake and lesson.kind is not LessonKind.DEMOTION:
            for name in MISTAKE_FIELDS if rule.mistake.wrong else ("subject", "condition", "said", "instead"):
                self._add(name, MISTAKE_FIELDS[name](), getattr(rule.mistake, name))
        if fact:
            self._add("attribute", forms.CharField(label=_("attribute"), max_length=300), fact.attribute)
            sourced = _("A fact with no source never rewrites an answer.")
            self._add(
                "source",
                forms.CharField(label=_("source"), max_length=500, required=False, help_text=sourced),
                fact.source,
            )
        if term and not term.reference:
            self._add("term", forms.CharField(label=_("term"), max_length=300), term.term)
            self._add("type", forms.CharField(label=_("type"), max_length=100, required=False), term.type)
        if term and term.reference:
            self._add("alias", forms.CharField(label=_("Alias"), max_length=300), term.aliases[-1])
        if rule and rule.kind is RuleKind.ANSWER:
            self._add("text", text_field(_("Approved answer"), required=True), rule.text)
        self.order_fields(["subject", "attribute", "condition", "wrong", "right", "source"])

    def _add(self, name: str, field: forms.Field, initial: str) -> None:
        self.fields[name], self.initial[name] = field, initial

    def clean(self) -> None:
        try:
            self.amended = self.amended if self.errors else _amended(self.amended, self.cleaned_data)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


def _amended(lesson: Lesson, given: dict[str, str]) -> Lesson:
    rule, fact, term = lesson.rule, lesson.fact, lesson.term
    if rule and rule.mistake and "said" in given:
        old, new = rule.mistake, Mistake(**{name: fold(given[name]) for name in MISTAKE_FIELDS if name in given})
        if old.right and new.instead == old.instead:
            new = replace(new, instead=old.instead.replace(old.right, new.right))
        rule = replace(rule, mistake=new)
        changed = {"value": new.right} if new.right != old.right else {}
        changed |= {
            name: getattr(new, name) for name in ("subject", "condition") if getattr(new, name) != getattr(old, name)
        }
        fact = fact and replace(fact, attribute=given["attribute"], source=given["source"], **changed)  # type: ignore[arg-type]
    elif rule and "text" in given:
        rule = replace(rule, text=given["text"])
    if term and term.reference:
        term = replace(term, aliases=(*term.aliases[:-1], given["alias"]))
    elif term:
        term = replace(term, term=given["term"], type=given["type"])
    return replace(lesson, rule=rule, fact=fact, term=term)
