import re

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from anchors.problems import Unreadable

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
# Two bytes of a wide character; the group is set for GB2312's punctuation and its 3,755 commonest characters.
_WIDE = re.compile(rb"([\xa1-\xa3\xb0-\xd7][\xa1-\xfe])|[\x81-\xfe].", re.DOTALL)
_SAMPLE = 2**20
# Some Chinese characters in GB18030 are valid UTF-8 too, mostly for a letter that is hardly ever used: 元 for Ԫ.
_BOTH = re.compile(rb"(?:[\x00-\x7f]++|[\xc2-\xd7][\xa1-\xbf])*+")
_RARE_LETTER = re.compile("[\u0180-\u02ba\u02bd-\u036f\u0460-\u05cf]")


def decode(data: bytes) -> str:
    if _BOTH.fullmatch(data) and (rare := _RARE_LETTER.search(data.decode())):
        cause = _("it may hold “%(utf8)s” in UTF-8 or “%(gb)s” in GB18030; save it as UTF-8 with a BOM (CSV UTF-8)")
        raise Unreadable(cause % {"utf8": rare[0], "gb": rare[0].encode().decode("gb18030")})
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
