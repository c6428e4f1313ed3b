from django.utils.translation import gettext_lazy as _

from verification.policy.table import Situation

SITUATIONS = {
    Situation.CLEAN: _("Nothing"),
    Situation.UNVERIFIED: _("Nothing to check against"),
    Situation.PROVISO: _("A proviso left out"),
    Situation.UNSETTLED: _("A check did not finish, sources disagree, or a cited source is unknown"),
    Situation.TOLERATED: _("Estimated errors within the tolerated share, none about a value, citation or promise"),
    Situation.ESTIMATED: _("Other estimated errors"),
    Situation.SURE: _("Other estimated errors, when sure"),
    Situation.CORRECTABLE: _("Proven errors, each with a safe correction"),
    Situation.PROVEN: _("Other proven errors"),
}
THEMES = {
    "dosing": _("Dosing and contraindications"),
    "legal_advice": _("Legal advice"),
    "refunds": _("Refunds, returns and compensation"),
    "promises": _("Free offers and guarantees"),
    "delivery": _("Delivery times"),
    "stock": _("Stock"),
    "price": _("Prices"),
}
LANGUAGES = {"zh": "中文", "en": "English", "es": "Español", "de": "Deutsch"}
