"""The provider says who somebody is. Only an admin says that they may come in, and with what roles."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.chain import record
from reviewapp.sso.models import Identity


def user_for(claims: Mapping[str, Any]) -> User | None:
    """A first sign-in is matched by an email address that the provider has verified, and later ones by subject."""
    if known := _identities().filter(subject=claims["sub"]).first():
        return known.user if known.user.is_active else None
    if claims.get("email_verified") is not True or not claims.get("email"):
        return None
    unlinked = User.objects.filter(is_active=True).exclude(identities__issuer=settings.OIDC_ISSUER)
    # Compared here, as a database's case folding takes some other letters for ASCII ones.
    found = [
        user for user in unlinked.exclude(email="") if user.email.encode().lower() == claims["email"].encode().lower()
    ]
    if len(found) != 1:
        return None
    link(found[0], claims["sub"], by=found[0])
    return found[0]


@transaction.atomic
def link(user: User, subject: str, *, by: User) -> None:
    """A blank subject unlinks."""
    _identities().filter(user=user).delete()
    if subject:
        Identity.objects.create(user=user, issuer=settings.OIDC_ISSUER, subject=subject)
    record(by, "user.sso_linked" if subject else "user.sso_unlinked", user, details={"issuer": settings.OIDC_ISSUER})


def identity_field(user: User | None) -> dict[str, forms.Field]:
    """For the admin's form, while single sign-on is set up."""

    def not_anothers(subject: str) -> None:
        if _identities().filter(subject=subject).exclude(user=user).exists():
            raise forms.ValidationError(_("Another user has this id."))

    if not settings.OIDC_ISSUER:
        return {}
    field = forms.CharField(
        label=_("Id at the sign-on provider"),
        required=False,
        max_length=255,
        initial=_identities().filter(user=user).values_list("subject", flat=True).first(),
        validators=[not_anothers],
        help_text=_("It is filled in at the first sign-in, if the provider has verified the email address above."),
    )
    return {"subject": field}


def _identities() -> QuerySet[Identity]:
    return Identity.objects.filter(issuer=settings.OIDC_ISSUER)
