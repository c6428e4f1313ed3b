"""An upload is imported by two jobs: one that shows what would change, and one that applies it once confirmed."""

import shutil
import tempfile
import uuid
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from anchors.changes import Conflict
from anchors.documents.extract import Extract
from anchors.files import LARGEST_FILE
from anchors.problems import Problem, Refused
from reviewapp.accounts.models import User
from reviewapp.curation.importing.service import import_paths, summary
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every, job

_FOLDER = "imports"
_KEPT_FOR = timedelta(days=1)


def start_import(files: Sequence[UploadedFile[bytes]], domain: str | None, user: User) -> Job:
    """Raise Refused for a file past the limit. Any other problem comes in the job's result."""
    cause = _("it is larger than the limit of 100 MB")
    if large := [Problem(str(file.name), cause) for file in files if (file.size or 0) > LARGEST_FILE]:
        raise Refused(large)
    stored = {default_storage.save(f"{_FOLDER}/{uuid.uuid4().hex}", file): str(file.name) for file in files}
    language = translation.get_language()
    return run_import.enqueue(files=stored, domain=domain, user=user.pk, dry_run=True, language=language)


def confirm_import(preview: Job, user: User) -> Job:
    extracts = (preview.result or {}).get("extracts")
    return run_import.enqueue(**{**preview.payload, "user": user.pk, "dry_run": False, "extracts": extracts})


@job("import", queue=Queue.BULK)
def run_import(job: Job) -> None:
    """The result is a `summary`, or {"problems": [...]}."""
    with translation.override(job.payload["language"]), tempfile.TemporaryDirectory() as folder:
        try:
            job.result = _import(job, Path(folder))
        except (Refused, Conflict) as refusal:
            job.result = {"problems": str(refusal).splitlines()}


def _import(job: Job, folder: Path) -> dict[str, Any]:
    paths = [_fetch(stored, name, folder / str(n)) for n, (stored, name) in enumerate(job.payload["files"].items())]
    user = User.objects.get(pk=job.payload["user"])

    def progress(done: float) -> None:
        if done - job.progress >= 0.01:
            job.report(round(100 * done), 100)

    domain, dry_run, extracts = job.payload["domain"], job.payload["dry_run"], _kept(job.payload.get("extracts"))
    plan = import_paths(paths, domain, user, dry_run=dry_run, progress=progress, extracts=extracts)
    return summary(plan) | ({"extracts": _keep(plan.extracts)} if dry_run else {})


def _keep(extracts: dict[str, Extract]) -> str:
    """Beside the upload and for as long, so that confirming it reads no document a second time."""
    return default_storage.save(f"{_FOLDER}/{uuid.uuid4().hex}", ContentFile(msgspec.json.encode(extracts)))


def _kept(stored: str | None) -> dict[str, Extract]:
    if not stored:
        return {}
    with default_storage.open(stored) as file:
        return msgspec.json.decode(file.read(), type=dict[str, Extract])


def _fetch(stored: str, name: str, folder: Path) -> Path:
    if not default_storage.exists(stored):
        raise Refused([Problem(name, _("uploads are kept for a day; upload it again"))])
    folder.mkdir()
    path = folder / PurePosixPath(name).name.encode()[-250:].decode(errors="ignore")
    with default_storage.open(stored) as source, path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return path


@every(seconds=3600)
def forget_uploads() -> None:
    try:
        names = default_storage.listdir(_FOLDER)[1]
    except FileNotFoundError:
        return
    for stored in (f"{_FOLDER}/{name}" for name in names):
        if default_storage.get_modified_time(stored) < timezone.now() - _KEPT_FOR:
            default_storage.delete(stored)
