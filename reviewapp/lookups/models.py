from datetime import timedelta
from functools import cached_property
from typing import Any

import re2
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from anchors.models import GENERAL, Domain
from anchors.models.entry import split_list
from anchors.models.term import validate_pattern
from reviewapp.lookups.templating import (
    validate_address_template,
    validate_cell,
    validate_expression,
    validate_reading_cell,
)
from reviewapp.outbound.guard import Guard, Limits
from reviewapp.outbound.secrets import SecretField


def _number(label: Any, default: int, least: int, most: int, help_text: Any = "") -> models.IntegerField[int, int]:
    limits = [MinValueValidator(least), MaxValueValidator(most)]
    return models.IntegerField(label, default=default, validators=limits, help_text=help_text)


def _text(label: Any, help_text: Any, *validators: Any, **options: Any) -> models.CharField[str, str]:
    options = {"blank": True, "max_length": 500} | options
    return models.CharField(label, help_text=help_text, validators=validators, **options)


class Lookup(models.Model):
    """Save one only through `saving.save_lookup`, which tells running processes of it."""

    class Auth(models.TextChoices):
        BEARER = "bearer", _("As a bearer token")
        BASIC = "basic", _("As the Basic user name")
        HEADER = "header", _("In a header")
        PARAMETER = "parameter", _("In the address, as a parameter")

    name = models.SlugField(_("name"), max_length=40, unique=True, help_text=_("Results name the lookup by this."))
    domain = models.ForeignKey(Domain, models.PROTECT, verbose_name=_("domain"), default=GENERAL)
    enabled = models.BooleanField(_("Turned on"), default=False)
    version = models.PositiveIntegerField(default=0, editable=False)

    url = models.CharField(
        _("address"),
        max_length=2000,
        validators=[validate_address_template],
        help_text=_("{anchor} stands for the name that was found, and {user_id} for the customer who asked."),
    )
    secret = SecretField()
    auth = models.CharField(_("send the secret"), max_length=16, choices=Auth, default=Auth.BEARER)
    auth_name = _text(_("header or parameter"), "", RegexValidator(r"\A[A-Za-z0-9_-]*\Z"))

    term_types = _text(_("types of term"), _("Terms of these types trigger it. Separate them with |"))
    pattern = _text(_("pattern"), _("So does any match of this RE2 pattern, such as SO-\\d+"), validate_pattern)
    sendable = _text(
        _("names that the source takes"),
        _("An RE2 pattern. The first of a term's names that fits is sent."),
        validate_pattern,
    )

    records = _text(_("records"), _("Where they are in the reply. Empty: the reply itself."), validate_expression)
    names = _text(
        _("a record's names"), _("If set, a record counts only if one is the name sent."), validate_expression
    )
    owner = _text(
        _("a record's customer"), _("If set, a record counts only if this is the user_id."), validate_expression
    )
    not_found = _text(_("sign of no record"), _("If set, only a reply for which this is true."), validate_expression)
    source = _text(_("source"), _("As answers and reviewers see it. It can hold {fields}."), validate_cell, blank=False)
    updated = _text(_("updated"), _("The record's date, such as {updated_at}."), validate_cell)
    may_rewrite = models.BooleanField(_("A fresh value may correct an answer"), default=True)

    timeout_ms = _number(_("timeout in ms"), 300, 10, 30_000)
    fresh_seconds = _number(_("cache for, in seconds"), 300, 0, 30 * 86_400)
    kept_hours = _number(_("fall back on the cache for, in hours"), 24, 0, 365 * 24)
    rate = models.FloatField(_("calls a second"), default=45, validators=[MinValueValidator(0.001)])
    burst = _number(_("burst"), 100, 1, 100_000)
    failure_percent = _number(_("pause at failures, in %"), 80, 1, 100)
    window_seconds = _number(_("over the last, in seconds"), 60, 1, 3600)
    cooldown_seconds = _number(_("probe again after, in seconds"), 15, 1, 3600)
    probes = _number(_("good probes to resume"), 3, 1, 100)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if not (self.term_types or self.pattern):
            raise ValidationError(_("Give a type of term or a pattern, or nothing would trigger the lookup."))
        if self.auth in (self.Auth.HEADER, self.Auth.PARAMETER) and not self.auth_name:
            raise ValidationError(_("Name the header or parameter that carries the secret."))

    @property
    def personal(self) -> bool:
        """It reads one customer's data, and so runs only for an answer that names its customer."""
        return bool(self.owner) or "{user_id}" in self.url

    @property
    def kept_for(self) -> timedelta:
        return max(timedelta(hours=self.kept_hours), timedelta(seconds=self.fresh_seconds))

    @cached_property
    def types(self) -> frozenset[str]:
        return frozenset(name.casefold() for name in split_list(self.term_types))

    @cached_property
    def compiled_pattern(self) -> Any:
        return re2.compile(self.pattern)

    @cached_property
    def mappings(self) -> list[Mapping]:
        return list(self.mapping_set.order_by("pk"))

    @cached_property
    def guard(self) -> Guard:
        breaker = {"window": self.window_seconds, "cooldown": self.cooldown_seconds, "probes": self.probes}
        return Guard(f"lookup-{self.pk}", Limits(self.rate, self.burst, self.failure_percent / 100, **breaker))


class Mapping(models.Model):
    """One fact that a record gives about the name that was looked up."""

    lookup = models.ForeignKey(Lookup, models.CASCADE)
    attribute = _text(_("attribute"), "", blank=False)  # With its aliases, separated by |.
    value = _text(_("value"), "", validate_reading_cell, blank=False)
    unit = _text(_("unit"), "", validate_cell)
    condition = _text(_("condition"), "", validate_cell)
    extract = _text(_("take from it"), "", validate_pattern)  # For prose: each match's first group is a value.


class Cached(models.Model):
    """In the database, so that every process shares it, it outlives a restart, and erasure reaches it."""

    key = models.CharField(primary_key=True, max_length=64)
    lookup = models.ForeignKey(Lookup, models.CASCADE, db_constraint=False)  # It may be deleted during a call.
    user_id = models.CharField(max_length=255, blank=True, db_index=True)
    rows = models.JSONField()  # Empty if the source has no such record.
    fetched_at = models.DateTimeField()
