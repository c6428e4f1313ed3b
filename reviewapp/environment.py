import os
import re

from django.core.exceptions import ImproperlyConfigured


def variable(name: str, form: str, example: str, default: str = "") -> str:
    """A mistyped value stops the start. It is not repeated in the message, as it may hold a password."""
    value = os.environ.get(name, "").strip()
    if value and not re.fullmatch(form, value):
        raise ImproperlyConfigured(f"{name} is not valid. It should be like {example}")
    return value or default
