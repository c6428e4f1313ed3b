import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError

from reviewapp.audit.chain import record
from reviewapp.backups.files import stored_files
from reviewapp.backups.manifest import FILES, MANIFEST, TABLES, Manifest, Schema
from reviewapp.backups.resealing import reseal_secrets
from reviewapp.backups.tables import replacing_everything, resume_ids, tables

_DAMAGE = BadZipFile, EOFError, KeyError, ValueError, zlib.error, msgspec.MsgspecError, SuspiciousFileOperation


class NotRestored(Exception):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} The database is as it was.")


def restore(path: Path) -> tuple[Manifest, int]:
    """Replace all that the install holds, in one transaction. Also give the number of secrets that stay unreadable."""
    try:
        with ZipFile(path) as archive:
            manifest = _manifest_of(archive)
            files = {name.removeprefix(FILES) for name in archive.namelist() if name.startswith(FILES)}
            with replacing_everything():
                _load_tables(archive, manifest)
                unreadable = reseal_secrets(manifest.secret_key)
                record(None, "backup.restored", details={"rows": sum(manifest.rows.values()), "files": len(files)})
                _store_files(archive, files)
    except _DAMAGE as error:
        raise NotRestored(f"{path} is damaged, or is not a backup ({error}).") from None
    except (DataError, IntegrityError) as error:
        raise NotRestored(f"This database refuses a row: {str(error).partition('\n')[0]}.") from None
    for name in set(stored_files()) - files:
        default_storage.delete(name)
    return manifest, unreadable


def _manifest_of(archive: ZipFile) -> Manifest:
    manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    if manifest.schema != Schema.current():
        raise NotRestored(
            f"This backup has other tables than this version. Restore it with Anchorwatch {manifest.version}, "
            "which made it, and then upgrade."
        )
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} fails its checksum")
    return manifest


def _load_tables(archive: ZipFile, manifest: Manifest) -> None:
    for table in tables():
        with archive.open(f"{TABLES}{table.name}.jsonl") as lines:
            table.load(lines)
        if table.model._base_manager.count() != manifest.rows[table.name]:
            raise BadZipFile(f"{table.name} should have {manifest.rows[table.name]} rows")
    resume_ids()


def _store_files(archive: ZipFile, names: set[str]) -> None:
    for name in sorted(names):
        default_storage.delete(name)
        with archive.open(FILES + name) as content:
            default_storage.save(name, File(content))
