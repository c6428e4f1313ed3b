"""What the API returns, described for the schema. A contract test holds real responses to it."""

from typing import Any

from rest_framework import serializers as s

from reviewapp.review.models import Decision, Reason
from reviewapp.submissions.models import Submission
from verification.findings import Kind, Origin, Verdict
from verification.policy import Action, Risk


class Evidence(s.Serializer[Any]):
    origin = s.ChoiceField(list(map(str, Origin)))
    source = s.CharField(allow_blank=True)  # type: ignore[assignment]
    quote = s.CharField(allow_blank=True)
    section = s.CharField(allow_null=True)
    page = s.IntegerField(allow_null=True)
    match_score = s.FloatField()
    dated = s.CharField(allow_null=True, help_text="The date of the source's version or last update.")
    reference = s.CharField(allow_null=True, help_text="The stored fact, section or rule, such as `fact:17`.")


class Finding(s.Serializer[Any]):
    start = s.IntegerField(help_text="In code points of `response` as sent.")
    end = s.IntegerField()
    text = s.CharField(allow_blank=True)
    verdict = s.ChoiceField(list(map(str, Verdict)))
    proven = s.BooleanField(help_text="False for a model's estimate.")
    probability = s.FloatField()
    kind = s.ChoiceField(list(map(str, Kind)))
    check = s.CharField()
    message = s.CharField()
    correction = s.CharField(allow_null=True, allow_blank=True)
    alternatives = s.ListField(child=s.CharField())
    safe = s.BooleanField(help_text="The correction may be applied with nobody looking.")
    evidence = Evidence(many=True)


class Score(s.Serializer[Any]):
    score = s.FloatField(allow_null=True, help_text="From 1 to 5.")
    reason = s.CharField(allow_blank=True, help_text="The judge's, or `not evaluated` where the score is null.")


class Result(s.Serializer[Any]):
    id = s.UUIDField()
    state = s.ChoiceField(Submission.State.values)
    domain = s.CharField()
    verdict = s.ChoiceField(list(map(str, Verdict)), allow_null=True, help_text="Null while queued.")
    action = s.ChoiceField(list(map(str, Action)), allow_null=True, help_text="Null while queued.")
    shadow_action = s.ChoiceField(list(map(str, Action)), allow_null=True, help_text="What enforcing would have done.")
    risk = s.ChoiceField(list(map(str, Risk)), allow_null=True)
    reasons = s.ListField(child=s.CharField())
    incomplete = s.ListField(child=s.CharField(), help_text="Checks that timed out or failed. A job finishes them.")
    hallucination_score = s.FloatField(allow_null=True, help_text="The chance that the answer holds an error.")
    hallucination_rate = s.FloatField(allow_null=True, help_text="The share of its claims that are flagged.")
    confidence = s.FloatField(allow_null=True, help_text="The chance that the verdict is right.")
    verified_response = s.CharField(help_text="Always what to show the user.")
    suggested_response = s.CharField(allow_null=True, allow_blank=True, help_text="With the corrections applied.")
    retry_prompt = s.CharField(allow_null=True, help_text="Tells the bot what was wrong, so that it can answer again.")
    approved_answer = s.CharField(allow_null=True, help_text="What a reviewer approved for this question before.")
    decision = s.ChoiceField(Decision.Kind.values, allow_null=True)
    quality = s.DictField(child=Score(), help_text="By name. The judge's scores follow the check by some seconds.")
    findings = Finding(many=True)
    audit_log = s.ListField(child=s.DictField(), help_text="This check's trace.")
    erased = s.BooleanField(required=False, help_text="Present once the texts are erased.")


class QueuePlace(s.Serializer[Any]):
    reason = s.ChoiceField(Reason.values)
    probability = s.FloatField(help_text="The chance with which it was drawn for review.")
    opened_at = s.DateTimeField()
    waiting = s.BooleanField(help_text="The answer is held until `due_at`.")
    due_at = s.DateTimeField()
    escalated = s.BooleanField()
    leased_to = s.CharField(allow_null=True, source="holder")
    leased_until = s.DateTimeField(allow_null=True)


class ReviewItem(Result):
    query = s.CharField(allow_blank=True)
    response = s.CharField()
    review = QueuePlace()
