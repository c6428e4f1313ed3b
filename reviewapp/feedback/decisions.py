import logging

from django.db import transaction

from reviewapp.feedback.proposals.gathering import learn_from
from reviewapp.review.hooks import on_decision
from reviewapp.review.models import Decision

logger = logging.getLogger(__name__)


@on_decision
def propose(decision: Decision) -> None:
    """A user may be waiting on this decision, so it stands even if nothing can be learned from it."""
    if decision.final:
        try:
            with transaction.atomic():
                learn_from(decision)
        except Exception:
            logger.exception("Nothing could be learned from decision %s", decision.pk)
