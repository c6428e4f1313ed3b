import logging
from types import ModuleType

from django.conf import settings
from django.contrib import auth, messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from reviewapp.sso.identities import user_for

logger = logging.getLogger(__name__)


def start(request: HttpRequest) -> HttpResponse:
    provider, onward = _provider(), request.GET.get("next", "")
    request.session["after_sso"] = onward if url_has_allowed_host_and_scheme(onward, None) else "/"
    try:
        response: HttpResponse = provider.redirect_to_provider(request)
    except provider.FAILURES as error:
        return _failed(request, error)
    return response


def finish(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        claims = provider.claims_of(request)
    except provider.FAILURES as error:
        return _failed(request, error)
    if (user := user_for(claims)) is None:
        refusal = _("You have no account here. Ask an admin for one, and give them this id: %(subject)s")
        messages.error(request, refusal % {"subject": claims["sub"]})
        return redirect("login")
    if user.must_change_password:  # They have no use for the one-time password, so it must not stay usable.
        user.set_unusable_password()
        user.must_change_password = False
        user.save(update_fields=["password", "must_change_password"])
    onward = request.session.pop("after_sso", "/")
    auth.login(request, user)
    return HttpResponseRedirect(onward)


def _provider() -> ModuleType:
    if not settings.OIDC_ISSUER:
        raise Http404
    from reviewapp.sso import provider  # Its libraries are slow to import, and most installs never need them.

    return provider


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("Single sign-on failed: %r", error)
    messages.error(request, _("Single sign-on did not succeed. Try again; the server's log has the cause."))
    return redirect("login")
