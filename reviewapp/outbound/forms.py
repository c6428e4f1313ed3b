from typing import Any, cast
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.db.models import Model
from django.utils.translation import gettext_lazy as _

from reviewapp.outbound.addresses import origin
from reviewapp.outbound.secrets import Secret


class ConnectionForm[M: Model](forms.ModelForm[M]):
    """For a model with a `url` and a SecretField named `secret`.

    A stored secret goes only to the server that it was entered for. Otherwise anyone who may edit the address could
    read the secret by sending it to a server of their own.
    """

    new_secret = forms.CharField(
        label=_("Secret"),
        required=False,
        max_length=4000,
        validators=[RegexValidator(r"\A[ -~]*\Z", _("A secret can hold only ASCII letters, digits and punctuation."))],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=_("Stored encrypted, and never shown again."),
    )
    forget_secret = forms.BooleanField(label=_("Remove the stored secret"), required=False)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._stored = cast(Any, self.instance)
        if self._stored.secret:
            self.fields["new_secret"].help_text = _("A secret is stored. Leave this empty to keep it.")
        else:
            del self.fields["forget_secret"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("new_secret") or data.get("forget_secret"):
            self._stored.secret = Secret.of(data.get("new_secret", ""))
        elif self._stored.secret and "url" in data and _server(data["url"]) != _server(self.initial.get("url", "")):
            self.add_error("new_secret", _("The server has changed, so enter the secret again or remove it."))
        return super().clean() or data

    def audit_details(self) -> dict[str, Any]:
        """What changed, and the server. The rest of an address may hold a key."""
        return {"changed": self.changed_data, "server": urlsplit(self._stored.url).netloc}


def _server(url: str) -> object:
    try:
        return origin(url)
    except ValueError:
        return url
