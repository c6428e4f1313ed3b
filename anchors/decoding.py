from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from anchors.problems import Unreadable

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]


def decode(data: bytes) -> str:
    """Bytes that are valid UTF-8 are UTF-8, however unlikely the words."""
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    if best is None:
        raise Unreadable(_("this is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252"))
    return str(best)
