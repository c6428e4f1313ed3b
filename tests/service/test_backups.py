import json
import os
import stat
from io import StringIO
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from reviewapp.audit.models import Entry
from reviewapp.backups.files import stored_files
from reviewapp.backups.tables import one_moment, tables
from reviewapp.jobs.models import Job
from reviewapp.submissions.models import Submission
from reviewapp.webhooks.endpoints import save_endpoint
from reviewapp.webhooks.models import Endpoint
from tests.installs import Install, scratch_database

pytestmark = pytest.mark.django_db(transaction=True)

AWKWARD = {
    "response": "The default port of Quillbase is 7240.\n\t\\N \\. “端口”\u2028😀",
    "context": [{"z": 1.10, "a": None}],
    "metadata": {"domain": "technical", "amount": 0.1},
}
ONCE = {"headers": {"Idempotency-Key": "once"}}


@pytest.fixture
def backup(tmp_path, settings, api, port_fact, held):
    """The path of a backup, with what was stored as attributes of `api`."""
    settings.MEDIA_ROOT = tmp_path / "uploads"
    default_storage.save("documents/说明书.pdf", ContentFile(b"\x00pages"))
    api.webhook_secret = save_endpoint(Endpoint(name="chat", url="http://127.0.0.1/", events=["check.finished"]))
    api.result = api.post("/api/v1/verify", AWKWARD, **ONCE).json()
    held()
    api.post("/api/v1/submissions", AWKWARD)
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def everything():
    rows = {table.name: table.model._base_manager.order_by("pk").values() for table in tables()}
    return {name: list(found) for name, found in rows.items() if name not in ("audit_entry", "audit_head")}


def rewritten(backup, name, change):
    with ZipFile(backup) as source, ZipFile(backup.with_name("changed.zip"), "w") as target:
        for member in source.namelist():
            target.writestr(member, change(source.read(member)) if member == name else source.read(member))
    return backup.with_name("changed.zip")


def test_a_restore_brings_back_every_row_and_file_and_work_goes_on(backup, api, run_jobs):
    before = everything()
    run_jobs()
    default_storage.delete("documents/说明书.pdf")
    default_storage.save("logs/later", ContentFile(b"later"))
    call_command("restore", backup, "--replace")

    after = everything()
    assert [name for name in before if before[name] != after[name]] == ["webhooks_endpoint"]  # Encrypted anew.
    assert [(name, default_storage.open(name).read()) for name in stored_files()] == [
        ("documents/说明书.pdf", b"\x00pages")
    ]
    assert api.post("/api/v1/submissions", AWKWARD).status_code == 202
    run_jobs()
    assert not Submission.objects.filter(state="queued").exists()
    call_command("audit", "verify")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_under_another_secret_key_stored_secrets_and_idempotency_still_work(backup, api, settings):
    settings.SECRET_KEY = "another install's key, long enough to be one"
    call_command("restore", backup, "--replace")
    assert Endpoint.objects.get().secret.reveal() == api.webhook_secret
    assert api.post("/api/v1/verify", AWKWARD, **ONCE).json() == api.result


def test_a_key_from_the_environment_stays_out_of_the_backup(backup, api, settings):
    settings.SECRET_KEY_IS_GIVEN, first_key = True, settings.SECRET_KEY
    call_command("backup", without := backup.with_name("without.zip"))
    assert first_key.encode() not in ZipFile(without).read("manifest.json")
    settings.SECRET_KEY = "another install's key, long enough to be one"
    call_command("restore", without, "--replace", stderr=(warning := StringIO()))
    assert "cannot open: 1" in warning.getvalue()
    settings.SECRET_KEY = first_key
    assert Endpoint.objects.get().secret.reveal() == api.webhook_secret


def test_nothing_is_lost_to_a_mistake_or_a_bad_file(backup):
    before, entries = everything(), Entry.objects.count()
    (cut := backup.with_name("cut.zip")).write_bytes(backup.read_bytes()[:-200])
    for arguments, cause in [
        (lambda: ["backup", backup], "exists already"),
        (lambda: ["restore", backup], "holds data"),
        (lambda: ["restore", cut, "--replace"], "damaged"),
        (lambda: ["restore", rewritten(backup, "tables/jobs_job.jsonl", lambda _: b""), "--replace"], "should have"),
        (lambda: ["restore", rewritten(backup, "tables/jobs_job.jsonl", lambda b: b * 2), "--replace"], "refuses"),
        (
            lambda: ["restore", rewritten(backup, "manifest.json", lambda b: b.replace(b"0001", b"0000")), "--replace"],
            "and then upgrade",
        ),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command(*arguments())
    assert (everything(), Entry.objects.count()) == (before, entries)


def test_a_backup_whose_audit_chain_was_edited_is_named(backup):
    edited = rewritten(backup, "tables/audit_entry.jsonl", lambda rows: rows.replace(b"key.created", b"key.revoked"))
    with pytest.raises(CommandError, match="was changed"):
        call_command("restore", edited, "--replace")


def test_a_backup_sees_one_moment_and_holds_up_no_writer():
    Job.objects.create(kind="one", queue="live")
    with one_moment(), (other := connection.copy()).cursor() as cursor:
        cursor.execute("DELETE FROM jobs_job")
        assert Job.objects.count() == 1
    other.close()
    assert Job.objects.count() == 0


def test_every_column_is_of_a_kind_that_a_backup_can_hold():
    kinds = {field.get_internal_type() for table in tables() for field in table.fields}
    assert not kinds & {"DecimalField", "DurationField", "TimeField", "GenericIPAddressField"}
    assert not any(field.generated for table in tables() for field in table.fields)


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="needs DATABASE_URL")
def test_an_install_moves_to_sqlite_and_from_there_to_postgresql(backup, api, tmp_path):
    before = everything()
    (tmp_path / "embedded").mkdir()
    embedded = Install(tmp_path / "embedded")
    assert "Restored" in embedded.last_line("restore", str(backup))
    embedded.last_line("backup", "moved.zip")
    with scratch_database() as url:
        production = Install(tmp_path, DATABASE_URL=url, ANCHORWATCH_SECRET_KEY="k" * 32)
        assert "Restored" in production.last_line("restore", "embedded/moved.zip")
        assert production.last_line("key", "create", "next").startswith("aw_")

    call_command("restore", tmp_path / "embedded" / "moved.zip", "--replace")
    after = everything()
    assert [name for name in before if before[name] != after[name]] == ["webhooks_endpoint"]
    assert Endpoint.objects.get().secret.reveal() == api.webhook_secret
    assert json.loads(api.post("/api/v1/verify", AWKWARD, **ONCE).content) == api.result


def test_files_are_restored_to_the_storage_that_the_environment_names(backup, tmp_path):
    storage = f"django.core.files.storage.FileSystemStorage?location={tmp_path}/elsewhere"
    with Install(tmp_path, ANCHORWATCH_STORAGE=storage) as install:
        install.last_line("restore", str(backup))
    assert (tmp_path / "elsewhere/documents/说明书.pdf").read_bytes() == b"\x00pages"
