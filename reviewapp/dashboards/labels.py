"""Figures' names, as people read them."""

from django.utils.translation import gettext_lazy as _

from reviewapp.dashboards.figures import MISSED
from reviewapp.pages.vocabulary import label_of

WAIT_LABELS = (
    _("Under 5 minutes"),
    _("5 to 30 minutes"),
    _("30 minutes to 2 hours"),
    _("2 hours to a day"),
    _("Over a day"),
)
_FIGURES = {
    "wrong": _("Answers with an error"),
    "sent": _("Sent to people"),
    "scored": _("Answers with a quality score"),
    "sampled_wrong": _("Errors among the answers drawn for review"),
    "hits": _("Hits"),
    "overruled": _("Overruled"),
    "degraded": _("Did not finish"),
    "decided": _("Decisions"),
    "against_check": _("Decisions that differ from the checks"),
    "against_peer": _("Decisions that differ from a colleague's"),
    **{f"wait:{place}": label for place, label in enumerate(WAIT_LABELS)},
    f"kind:{MISSED}": _("Found only by a reviewer"),
}


def describe(figure: str) -> str:
    word, _colon, detail = figure.partition(":")
    if word in ("hits", "overruled", "degraded"):
        return f"{_FIGURES[word]} · {detail}"
    if word in ("kind", "verdict"):
        return str(_FIGURES.get(figure, label_of(detail)))
    return str(_FIGURES.get(figure, _FIGURES.get(word, _("Answers"))))
