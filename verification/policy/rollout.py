"""Who gets the policy enforced while it is being rolled out."""

from enum import StrEnum
from hashlib import blake2b

from verification.actions import Risk
from verification.answer import Answer
from verification.policy.settings import Mode, Policy


class Arm(StrEnum):
    EVERYONE = "everyone"  # Enforced, with no control group to compare with.
    TREATMENT = "treatment"
    CONTROL = "control"
    SHADOW = "shadow"


def draw(*key: str) -> float:
    """A number in [0, 1) that is the same for the same key, on any machine."""
    return (int.from_bytes(blake2b("\0".join(key).encode(), digest_size=8).digest()) >> 11) / 2**53


def arm_of(answer: Answer, risk: Risk, policy: Policy) -> Arm:
    """A user keeps one place in the order, so raising a share only ever adds users."""
    user, share = answer.metadata.get("user_id"), policy.enforced_share[risk]
    if policy.mode is Mode.SHADOW:
        return Arm.SHADOW
    if user is None or user == "" or share == 1:
        return Arm.EVERYONE
    return Arm.TREATMENT if draw("rollout", answer.domain, str(user)) < share else Arm.CONTROL
