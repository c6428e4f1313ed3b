"""What to do about an assessed answer. Pure, so a change of policy can be replayed with no model."""

from verification.actions import Action, Risk
from verification.policy.result import Result, decide
from verification.policy.ruling import Ruling, rule_on
from verification.policy.settings import Mode, Policy, default_policy

__all__ = ["Action", "Mode", "Policy", "Result", "Risk", "Ruling", "decide", "default_policy", "rule_on"]
