"""The engine and the policy, given what the database knows. Nothing here writes but the lookups' cache."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from django.db import OperationalError, connection
from django.utils import timezone

from anchors.models import Domain
from anchors.snapshot import Snapshot, snapshot
from reviewapp.intake.orders import Order
from reviewapp.judge.claims import hearing_for
from reviewapp.lookups.assessing import assess_with, lookups_for
from reviewapp.policies.scorers import models_for
from reviewapp.policies.store import policy_for
from reviewapp.quality.rubrics import panel_for
from verification.answer import Answer
from verification.assessment import Assessment
from verification.findings import Verdict
from verification.models.bundle import Models
from verification.models.store import default_folder
from verification.policy import Policy, Result, decide
from verification.quality.local import local_scores
from verification.quality.scores import Quality, Score, quality_to_json
from verification.text.languages import LANGUAGES, detect
from verification.tools import Tools
from verification.values import read_values

logger = logging.getLogger(__name__)

_WARM_UP = (
    "Under Article 3, 5 mg costs $2, so it is due on 1 May 2026.",
    "根据第3条，5毫克需2元，因此于2026年5月1日到期。",
)

_models: Models | None = None
_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Checked:
    result: Result
    policy: Policy
    versions: dict[str, Any]
    milliseconds: float
    quality: Quality = field(default_factory=dict)
    awaits_judge: bool = False  # For its part of the scores.

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | {"quality": quality_to_json(self.quality)}


def loaded_models() -> Models:
    """This process's models, loaded on first use, and so after any fork. Raises ModelUnavailable."""
    global _models
    with _loading:
        if _models is None:
            models = Models(default_folder())
            models.load()
            _models = models
    return _models


def tools_for(as_of: date, policy: Policy, deadline_ms: int | None = None) -> Tools:
    models = models_for(policy, loaded_models())
    deadline = None if deadline_ms is None else time.monotonic() + deadline_ms / 1000
    return Tools(models, as_of, deadline, anchor_confidence=policy.anchor_confidence)


def check(order: Order, reference: str) -> Checked:
    """`reference` becomes the result's id."""
    known = snapshot(order.answer.domain)
    policy = policy_for(order.answer.domain, known.knowledge)
    tools = tools_for(order.as_of, policy, order.deadline_ms)
    start = time.perf_counter()
    result = decide(order.answer, _assess(order.answer, known, tools), policy, reference)
    panel = panel_for(order.answer.domain, known)
    quality = local_scores(order.answer, result.assessment, tools) | {rubric.name: Score() for rubric in panel.rubrics}
    versions = {**known.versions, "policy": policy.version}
    return Checked(result, policy, versions, 1000 * (time.perf_counter() - start), quality, bool(panel.judge))


def warm_up() -> None:
    """Load the models, and build each domain's indexes and patterns, so that no caller's deadline pays for them."""
    loaded_models()
    for pack in LANGUAGES:  # The first use of a fact tries them all, to find its language.
        read_values(_WARM_UP[0], pack)
    with suppress(OperationalError):  # The first request will find out, and say so.
        for domain in Domain.objects.values_list("name", flat=True):
            snapshot(domain)
        for text in _WARM_UP:
            check(Order(Answer(text, text, [text.replace("5", "6")]), timezone.localdate(), None), "warm-up")
    connection.close()


def unchecked(answer: Answer, reference: str) -> Checked:
    """What the policy makes of an answer that the engine cannot read at all."""
    policy = policy_for(answer.domain)
    return Checked(decide(answer, _nothing_learned(answer), policy, reference), policy, {"policy": policy.version}, 0)


def _assess(answer: Answer, known: Snapshot, tools: Tools) -> Assessment:
    lookups, hearing = lookups_for(answer.domain, known), hearing_for(answer.domain, known)
    try:
        return assess_with(lookups, answer, known.knowledge, replace(tools, hearing=hearing))
    except TimeoutError:
        return _nothing_learned(answer)
    except Exception:
        logger.exception("The engine failed outside any one check")
        return _nothing_learned(answer)


def _nothing_learned(answer: Answer) -> Assessment:
    return Assessment(
        language=detect(answer.response[:200]).code,
        verdict=Verdict.UNVERIFIED,
        claims=(),
        findings=(),
        anchors=(),
        hallucination_score=0.5,
        confidence=0.5,
        corrections_hold=False,
        incomplete=("engine",),
        audit_log=(),
    )
