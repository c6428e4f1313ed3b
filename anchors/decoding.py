import re

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from anchors.problems import Unreadable

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
# Two bytes of a wide character; the group is set for GB2312's punctuation and its 3,755 commonest characters.
_WIDE = re.compile(rb"([\xa1-\xa3\xb0-\xd7][\xa1-\xfe])|[\x81-\xfe].", re.DOTALL)
_SAMPLE = 2**20


def decode(data: bytes) -> str:
    """Bytes that are valid UTF-8 are UTF-8, however unlikely the words."""
    # A few Chinese words among English ones give the detector too little to tell GB18030 from Big5 or Windows-1252.
    common = [bool(found) for found in _WIDE.findall(data, 0, _SAMPLE)]
    preferred = ("utf_8", "gb18030") if 3 * sum(common) > 2 * len(common) else ("utf_8",)
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    best = min(
        readings, key=lambda found: [name not in found.could_be_from_charset for name in preferred], default=None
    )
    if best is None:
        raise Unreadable(_("this is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252"))
    return str(best)
