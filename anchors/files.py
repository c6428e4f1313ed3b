"""The files under the paths that an import was given: folders and zips opened, clutter left out."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from django.utils.translation import gettext as _

from anchors.archives import member_name, refuse_past_limits
from anchors.problems import Problem, Unreadable

LARGEST_FILE = 100 * 2**20


@dataclass(frozen=True, slots=True)
class File:
    name: str  # As its owner knows it: laws.zip/民法典/总则.md.
    size: int
    load: Callable[[], bytes]
    named: bool = False  # By the person importing, rather than found in a folder or zip.

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise Unreadable(_("it is larger than the limit of 100 MB"))
        try:
            data = self.load()
        except (OSError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error) as error:
            raise Unreadable(_("it cannot be read (%(error)s)") % {"error": error}) from error
        if not data.strip():
            raise Unreadable(_("it is empty"))
        return data


def find_files(paths: Iterable[Path], opened: ExitStack, problems: list[Problem]) -> Iterator[File]:
    for given in paths:
        if not given.exists():
            problems.append(Problem(str(given), _("there is no such file or folder")))
            continue
        for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
            name = (given.resolve().name / path.relative_to(given)).as_posix()
            if not path.is_file() or (path != given and _is_clutter(path.relative_to(given).as_posix())):
                continue
            if path.suffix.lower() != ".zip":
                yield File(name, path.stat().st_size, path.read_bytes, named=path == given)
                continue
            try:
                yield from _members(name, opened.enter_context(zipfile.ZipFile(path)))
            except Unreadable as error:
                problems.append(Problem(name, str(error)))
            except OSError, ValueError, NotImplementedError, zipfile.BadZipFile:
                problems.append(Problem(name, _("this zip is damaged")))


def _members(name: str, archive: zipfile.ZipFile) -> Iterator[File]:
    refuse_past_limits(archive)
    members = [(member_name(member), member) for member in archive.infolist()]
    if not (files := [(inner, member) for inner, member in members if inner[-1:] != "/" and not _is_clutter(inner)]):
        raise Unreadable(_("it holds nothing to import"))
    for inner, member in sorted(files, key=lambda file: file[0]):
        yield File(f"{name}/{inner}", member.file_size, partial(archive.read, member))


def _is_clutter(name: str) -> bool:
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db") for part in PurePosixPath(name).parts)
