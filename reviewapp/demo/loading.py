from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.core.management.base import CommandError

from anchors.models import Fact, Term
from reviewapp.accounts.keys import create_key, revoke_key
from reviewapp.accounts.models import Key
from reviewapp.audit.chain import record
from reviewapp.audit.models import Entry
from reviewapp.curation.importing.service import import_paths
from reviewapp.intake.documents import parse_json
from reviewapp.intake.orders import OrderReader
from reviewapp.pipeline.accepting import verify
from reviewapp.pipeline.checking import loaded_models
from reviewapp.submissions.models import Submission

_FOLDER = Path(__file__).parent
_STARTED = "demo.started"


def require_room_for_demo() -> None:
    """Fictional facts must never reach a real install, where they would correct real answers."""
    used = any(model.objects.exists() for model in (Submission, Fact, Term))
    if used and not Entry.objects.filter(action=_STARTED, target="").exists():
        raise CommandError(f"{settings.DATA_DIR} holds real data. Give the demo another ANCHORWATCH_DATA_DIR.")


def load_demo() -> None:
    """Only into an empty install, so that a restart keeps what its user has done."""
    loaded_models()
    if Submission.objects.exists():
        return
    record(None, _STARTED)
    import_paths([_FOLDER / "knowledge"], None, None)
    reader = OrderReader()
    for line in (_FOLDER / "answers.jsonl").read_bytes().splitlines():
        verify(replace(reader.read(parse_json(line)), deadline_ms=None))


def demo_key() -> str:
    """A key can be shown only once, so each start makes a new one."""
    for old in Key.objects.filter(name="demo", revoked_at=None):
        revoke_key(old)
    return create_key("demo")[1]
