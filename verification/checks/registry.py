from verification.checks.base import Check
from verification.checks.chatter import ChatterCheck
from verification.checks.grounding import GroundingCheck

# In order: exact checks first, so that the estimating ones spend their time on what is left.
CHECKS: tuple[Check, ...] = (
    ChatterCheck(),
    GroundingCheck(),
)
