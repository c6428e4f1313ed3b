from verification.checks.base import Check

# In order: exact checks first, so that the estimating ones spend their time on what is left.
CHECKS: tuple[Check, ...] = ()
