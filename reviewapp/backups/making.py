import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage

from reviewapp.audit.chain import seal
from reviewapp.backups.files import stored_files
from reviewapp.backups.manifest import FILES, MANIFEST, TABLES, Manifest
from reviewapp.backups.tables import one_moment, tables


def back_up(path: Path) -> Manifest:
    """The service may be running. The file appears whole or not at all, and only its owner can read it."""
    seal()
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete_on_close=False) as draft:
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = _write(archive)
        draft.flush()
        os.fsync(draft.fileno())
        Path(draft.name).rename(path)
    return manifest


def _write(archive: ZipFile) -> Manifest:
    copied: set[str] = set()
    rows = {}
    # A stored file never changes, but may be deleted. Copying before and after the moment catches all that it names.
    _copy_files(archive, copied)
    with one_moment():
        _copy_files(archive, copied)
        for table in tables():
            with archive.open(f"{TABLES}{table.name}.jsonl", "w", force_zip64=True) as file:
                rows[table.name] = 0 if table.model is Session else table.dump(file)  # A session is as good as a login.
    manifest = Manifest(rows, len(copied), None if settings.SECRET_KEY_IS_GIVEN else settings.SECRET_KEY)
    archive.writestr(MANIFEST, msgspec.json.encode(manifest))
    return manifest


def _copy_files(archive: ZipFile, copied: set[str]) -> None:
    for name in sorted(set(stored_files()) - copied):
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as source,
            archive.open(FILES + name, "w", force_zip64=True) as target,
        ):
            shutil.copyfileobj(source, target)
            copied.add(name)
