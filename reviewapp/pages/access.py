from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, cast

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, resolve_url
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role

Arguments = ParamSpec("Arguments")


class PageRequest(HttpRequest):
    """A request that `page` has let through."""

    user: User
    htmx: HtmxDetails


View = Callable[Concatenate[PageRequest, Arguments], HttpResponseBase]
Guarded = Callable[Concatenate[HttpRequest, Arguments], HttpResponseBase]


def page(*roles: Role, everywhere: bool = False) -> Callable[[View[Arguments]], Guarded[Arguments]]:
    """Let in those with one of the roles in some domain, or in all of them if `everywhere`. No role means any.

    The view still narrows what it shows, with `visible_to` or `require`.
    """

    def guard(view: View[Arguments]) -> Guarded[Arguments]:
        @wraps(view)
        def guarded(plain: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> HttpResponseBase:
            request = cast(PageRequest, plain)
            if not plain.user.is_authenticated:
                return _to_login(request)
            if request.user.must_change_password:
                return go_to(request, "password")
            if not may_open(request.user, roles, everywhere=everywhere):
                raise PermissionDenied
            response = view(request, *args, **kwargs)
            add_never_cache_headers(response)
            return response

        return guarded

    return guard


def may_open(user: User, roles: tuple[Role, ...], *, everywhere: bool = False) -> bool:
    return user.scope(*roles) is None if everywhere else user.has_role(*roles)


def require(user: User, *roles: Role, domain: str) -> None:
    if not user.has_role(*roles, domain=domain):
        raise PermissionDenied


def go_to(request: PageRequest, to: str, *args: object) -> HttpResponse:
    """A redirect that loads a whole page, even when htmx sent the form."""
    url = resolve_url(to, *args)
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _to_login(request: PageRequest) -> HttpResponse:
    if not request.htmx:
        return redirect_to_login(request.get_full_path())
    return HttpResponseClientRedirect(redirect_to_login(request.htmx.current_url_abs_path or "/").url)
