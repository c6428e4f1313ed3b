"""A gateway cannot always do just what the policy asks. The record says what it did."""

from dataclasses import replace
from typing import Any

from reviewapp.pipeline.checking import Checked
from verification.actions import Action
from verification.policy.wording import fallback_text
from verification.text.languages import language


def shown_as(checked: Checked, action: Action, text: str) -> Checked:
    ruling = replace(checked.result.ruling, intended=action, enforced=True)
    return replace(checked, result=replace(checked.result, ruling=ruling, verified_response=text))


def blocked(checked: Checked) -> Checked:
    return shown_as(checked, Action.BLOCK, fallback_text(checked.result.assessment.language, checked.policy))


def explained(checked: Checked, reason: str, **fields: object) -> Checked:
    result = checked.result
    words = language(result.assessment.language).message("gateways", f"reason.{reason}", **fields)
    return replace(checked, result=replace(result, reasons=(*result.reasons, words)))


def reassessed(checked: Checked, **changes: Any) -> Checked:
    """The policy is not applied again."""
    return replace(checked, result=replace(checked.result, assessment=replace(checked.result.assessment, **changes)))
