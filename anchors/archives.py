"""Zips, which are only ever read in memory: nothing is unpacked to disk."""

import re
import zipfile

from django.utils.translation import gettext as _

from anchors.problems import Unreadable

MOST_FILES = 20_000
MOST_BYTES = 2**30
_NAME_IS_UTF8, _ENCRYPTED = 0x800, 0x1
_LEAVES = re.compile(r"^/|^[A-Za-z]:|(?:^|/)\.\.(?:/|$)")


def refuse_past_limits(archive: zipfile.ZipFile) -> None:
    """zipfile reads no more of a member than its entry declares, so the declared sizes can be trusted."""
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > MOST_FILES:
        raise Unreadable(_("it holds more than the limit of 20,000 files"))
    if sum(member.file_size for member in members) > MOST_BYTES:
        raise Unreadable(_("it unpacks to more than the limit of 1 GB"))
    for member in members:
        if _LEAVES.search(member.filename.replace("\\", "/")):
            raise Unreadable(_("the path “%(name)s” leads out of it") % {"name": member.filename})
        if member.flag_bits & _ENCRYPTED:
            raise Unreadable(_("it is encrypted"))


def member_name(member: zipfile.ZipInfo) -> str:
    """Unless a zip says that its names are UTF-8, they are in its maker's encoding: GBK on a Chinese Windows."""
    if not member.flag_bits & _NAME_IS_UTF8:
        written = member.orig_filename.encode("cp437")
        for encoding in ("utf-8", "gb18030"):
            try:
                return written.decode(encoding).replace("\\", "/")
            except UnicodeDecodeError:
                continue
    return member.filename.replace("\\", "/")
