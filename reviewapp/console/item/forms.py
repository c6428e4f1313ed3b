from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.intake import limits
from reviewapp.pages.forms import Paragraphs, domain_choices, with_plain_line_ends
from reviewapp.pages.vocabulary import choices_of
from reviewapp.review.assigning import assignees
from reviewapp.review.choices import Choice, Labels
from reviewapp.review.models import Decision, Mark, Review
from verification.findings import Kind
from verification.policy import Risk

IMPACTS = [(1, _("1 · Minor")), (2, _("2 · Misleading")), (3, _("3 · Harmful"))]
_NONE = [("", "–")]
_IN_CITATIONS = (
    *(Kind.NO_SUCH_ARTICLE, Kind.MISNUMBERED, Kind.MISQUOTED),
    *(Kind.REPEALED, Kind.SUPERSEDED, Kind.UNKNOWN_SOURCE),
)
_AROSE = dict.fromkeys(_IN_CITATIONS, Decision.Arose.CITATION) | {Kind.MISQUOTED_QUERY: Decision.Arose.QUERY}


class Several(forms.Field):
    """Any number of values under one name, which the form then reads."""

    widget = forms.MultipleHiddenInput


class DecisionForm(forms.Form):
    use_required_attribute = False

    decision = forms.ChoiceField(choices=Decision.Kind)
    run = forms.UUIDField(widget=forms.HiddenInput)
    text = Paragraphs(label=_("Your edit"), max_length=limits.RESPONSE.most, required=False, strip=False)
    comment = Paragraphs(label=_("Reason or comment"), max_length=limits.COMMENT.most, required=False, rows=1)
    confirmed = forms.CharField(required=False)  # The digest of an edit that is to go out despite its check.
    missed = Several(required=False)
    missed_words = forms.CharField(label=_("Wrong words that were not marked"), required=False)
    repeats = Several(required=False)
    label_domain = forms.ChoiceField(label=_("Domain"))
    error_kind = forms.ChoiceField(label=_("Error kind"), choices=_NONE + choices_of(Kind), required=False)
    arose = forms.ChoiceField(label=_("Where it arose"), choices=_NONE + Decision.Arose.choices, required=False)
    impact = forms.TypedChoiceField(label=_("Impact"), choices=IMPACTS, coerce=int)

    def __init__(self, review: Review, user: User, data: Any = None) -> None:
        self.response = review.submission.text.response
        self.result = review.submission.current_run.text.result
        super().__init__(data, initial=self._starting_point(review))
        self.fields["label_domain"].choices = domain_choices(user)  # type: ignore[attr-defined]
        for name, key in ("text", "e"), ("comment", "c"), ("error_kind", "l"):
            self.fields[name].widget.attrs["data-key"] = key
        self.fields["text"].widget.attrs["data-sends"] = "send-edit"
        self.fields["missed_words"].widget.attrs["data-sends"] = "mark-missed"

    def stance_on(self, position: int) -> str:
        stance = self.data.get(f"finding_{position}")
        return stance if stance in (Mark.Stance.ACCEPTED, Mark.Stance.DISMISSED) else ""

    def clean_missed(self) -> list[tuple[int, int]]:
        with suppress(ValueError):
            spans = [(int(start), int(end)) for start, end in (s.split(":") for s in self.cleaned_data["missed"])]
            if all(0 <= start < end <= len(self.response) for start, end in spans):
                return spans
        raise forms.ValidationError(_("Those words are not in the answer."))

    def clean_missed_words(self) -> list[tuple[int, int]]:
        words = self.cleaned_data["missed_words"]
        if (start := self.response.find(words)) < 0:
            raise forms.ValidationError(_("Those words are not in the answer."))
        return [(start, start + len(words))] if words else []

    def clean_repeats(self) -> list[UUID]:
        return [forms.UUIDField().clean(value) for value in self.cleaned_data["repeats"]]

    def clean(self) -> None:
        kind, text = self.cleaned_data.get("decision"), self.cleaned_data.get("text")
        if kind == Decision.Kind.EDIT and text is not None:
            if not text.strip():
                self.add_error("text", _("An edit needs the text to show the user."))
            elif text == with_plain_line_ends(self.response):
                self.add_error("text", _("Nothing is changed yet. Edit the text, or approve the original."))
        if kind == Decision.Kind.ESCALATE and self.cleaned_data.get("comment") == "":
            self.add_error("comment", _("Say why, so that the senior reviewer knows what to look at."))

    def choice(self) -> Choice:
        given, kind = self.cleaned_data, Decision.Kind(self.cleaned_data["decision"])
        about_the_error = () if kind == Decision.Kind.APPROVE else ("error_kind", "arose", "impact")
        return Choice(
            kind,
            self._edit() if kind == Decision.Kind.EDIT else "",
            given["comment"],
            Labels(**{name: given[name] for name in ("label_domain", *about_the_error)}),
            dict(self._stances()),
            tuple(sorted({*given["missed"], *given["missed_words"]})),
            given["run"],
        )

    def _edit(self) -> str:
        """A browser changes line ends, so an untouched suggestion is taken from the record."""
        suggested, text = self.result["suggested_response"] or "", self.cleaned_data["text"]
        return str(suggested if text == with_plain_line_ends(suggested) else text)

    def _stances(self) -> Iterator[tuple[int, Mark.Stance]]:
        for position in range(len(self.result["findings"])):
            if stance := self.stance_on(position):
                yield position, Mark.Stance(stance)

    def _starting_point(self, review: Review) -> dict[str, Any]:
        submission = review.submission
        edited = submission.text.shown if submission.decision == Decision.Kind.EDIT else ""
        return {
            "run": submission.run_id,
            "text": edited or self.result["suggested_response"] or self.result["approved_answer"] or self.response,
            "label_domain": review.domain,
            "error_kind": review.kind,
            "arose": _AROSE.get(Kind(review.kind), Decision.Arose.ANSWER) if review.kind else Decision.Arose.ANSWER,
            "impact": list(Risk).index(Risk(review.risk)) + 1,
        }


class NoteForm(forms.Form):
    note = Paragraphs(label=_("Comment for the team"), max_length=limits.COMMENT.most, rows=2)


class AssignForm(forms.Form):
    assignee = forms.ModelChoiceField(
        User.objects.none(),
        label=_("Assignee"),
        required=False,
        empty_label=_("Nobody"),
        widget=forms.Select({"form": "assign"}),
    )

    def __init__(self, review: Review, data: Any = None) -> None:
        super().__init__(data, initial={"assignee": review.assigned_to_id})
        self.fields["assignee"].queryset = assignees(review)  # type: ignore[attr-defined]
