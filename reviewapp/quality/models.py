from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from reviewapp.submissions.models import Submission
from verification.quality.scores import BUILT_IN, Quality, overall


class Scores(models.Model):
    """The figures of a submission's current run, for charts. Null is "not evaluated". It holds no text, and is kept."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="scores")
    groundedness = models.FloatField(null=True)
    relevance = models.FloatField(null=True)
    similarity = models.FloatField(null=True)
    coherence = models.FloatField(null=True)
    fluency = models.FloatField(null=True)
    rubrics = models.JSONField(default=dict)  # Those that were evaluated, by name.
    overall = models.FloatField(null=True)

    judge_at = models.DateTimeField(null=True)  # Set while the judge has still to be asked.
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["judge_at"], condition=models.Q(judge_at__isnull=False), name="scores_due")]

    @classmethod
    def of(cls, submission: Submission, quality: Quality) -> Scores:
        values = {name: score.value for name, score in quality.items() if score.value is not None}
        columns = {name: values.pop(name, None) for name in BUILT_IN}
        return cls(submission=submission, rubrics=values, overall=overall(quality), **columns)


def _validate_free(name: str) -> None:
    if name in (*BUILT_IN, "overall", "new"):
        raise ValidationError(_("This name is reserved."))


class Rubric(models.Model):
    """A stored one takes the place of the shipped one of its name."""

    name = models.CharField(
        _("name"),
        primary_key=True,
        max_length=40,
        validators=[RegexValidator(r"\A[a-z][a-z0-9_]*\Z", _("Use small letters, digits and _.")), _validate_free],
        help_text=_("Results name the score by this."),
    )
    instructions = models.TextField(
        _("what the judge is told"), max_length=4000, help_text=_("Say what earns 5, what earns 3 and what earns 1.")
    )
    needs = models.CharField(
        _("metadata field"),
        max_length=100,
        blank=True,
        help_text=_("If set, the judge is given this field, and an answer without it is not evaluated."),
    )
    enabled = models.BooleanField(_("Turned on"), default=True)
    domains = models.JSONField(default=list, blank=True)  # Empty for every domain.

    def __str__(self) -> str:
        return self.name
