from dataclasses import replace
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from anchors.models.entry import Entry
from verification.knowledge import rules

_COLUMNS = ("domain", "name", "kind", "status")


class Rule(Entry):
    """Knowledge that makes or suppresses a finding, or a gate."""

    KEY = ("name",)

    class Status(models.TextChoices):
        DRAFT = "draft", _("draft")
        SHADOW = "shadow", _("shadow")
        LIVE = "live", _("live")

    name = models.CharField(_("name"), max_length=200)
    kind = models.CharField(_("kind"), max_length=20)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.DRAFT)
    body = models.JSONField(_("definition"), default=dict)  # The rest of its JSON form: conditions, examples, clause.

    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_record(cls, rule: rules.Rule) -> Self:
        body = {name: value for name, value in rules.rule_to_json(rule).items() if name not in _COLUMNS}
        return cls(domain_id=rule.domain, name=rule.name, kind=rule.kind.value, status=rule.status.value, body=body)

    def as_json(self) -> dict[str, Any]:
        return {"domain": self.domain_id, "name": self.name, "kind": self.kind, "status": self.status, **self.body}

    def record(self) -> rules.Rule:
        return replace(rules.rule_from_json(self.as_json()), reference=self.reference)

    def clean(self) -> None:
        try:
            self.record()
        except ValueError as error:
            raise ValidationError(str(error)) from error
