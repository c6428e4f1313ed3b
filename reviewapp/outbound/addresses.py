"""Where a call may go. Only an admin of every domain enters an address, and it may be a private one."""

from urllib.parse import unquote, urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

_PORTS = {"http": 80, "https": 443}


def origin(url: str) -> tuple[str, str, int]:
    """Scheme, host and port. Raise ValueError unless this is a plain web address."""
    parts = urlsplit(url)
    unclear = any(character <= " " or character in "\\\x7f" for character in url)
    if parts.scheme not in _PORTS or not parts.hostname or "@" in parts.netloc or "#" in url or unclear:
        raise ValueError("not a plain http or https address")
    return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]


def validate_address(url: str) -> None:
    try:
        origin(url)
    except ValueError:
        message = _("Enter an address that starts with http:// or https:// and holds no space, password or #.")
        raise ValidationError(message) from None


def is_under(url: str, folder: str) -> bool:
    """Whether an address that another system named lies in a folder that an admin chose."""
    try:
        same_server = origin(url) == origin(folder)
    except ValueError:
        return False
    path = unquote(unquote(urlsplit(url).path)).replace("\\", "/")
    climbs = any(segment.startswith("..") for segment in path.split("/"))
    return same_server and not climbs and path.startswith(unquote(urlsplit(folder).path).rstrip("/") + "/")
