from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.urls import reverse_lazy
from django.utils.translation import gettext as _

from reviewapp.accounts.logins import is_locked
from reviewapp.accounts.models import User
from reviewapp.audit.chain import record


class LoginForm(AuthenticationForm):
    def get_invalid_login_error(self) -> ValidationError:
        if is_locked(self.cleaned_data["username"], self.request):
            return ValidationError(_("Too many wrong passwords. Try again in five minutes."))
        return ValidationError(_("The username or the password is wrong."))


class Login(views.LoginView):
    authentication_form = LoginForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(offers_sso=bool(settings.OIDC_ISSUER), **context)


class Password(views.PasswordChangeView):
    template_name = "registration/password.html"
    success_url = reverse_lazy("home")

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def get_form_class(self) -> Any:
        """A one-time password was typed a moment ago, and is not asked for again."""
        return SetPasswordForm if self.user.must_change_password else PasswordChangeForm

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["new_password1"].help_text = _("At least 10 characters, and not a common password.")
        form.fields["new_password2"].help_text = ""
        return form

    @transaction.atomic
    def form_valid(self, form: Any) -> HttpResponse:
        self.user.must_change_password = False
        record(self.user, "user.password_changed", self.user)
        messages.success(self.request, _("Your password is changed."))
        return super().form_valid(form)
