"""The scorer that a policy names."""

from reviewapp.policies.models import Refit
from verification.learning.refits import fingerprint, with_refit
from verification.models.bundle import Models
from verification.policy import Policy

_loaded: dict[str, Models] = {}  # A refit never changes.


def models_for(policy: Policy, shipped: Models) -> Models:
    """A refit of an earlier release's scorer is set aside, and its page says so."""
    if policy.refit and policy.refit not in _loaded:
        found = Refit.objects.filter(pk=policy.refit, base=fingerprint(shipped.scorer)).first()
        _loaded[policy.refit] = with_refit(shipped, found.trees) if found else shipped
    return _loaded.get(policy.refit, shipped)
