"""The folder that holds all of one install's state."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def default_data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "anchorwatch"


def prepared_data_folder() -> Path:
    folder = Path(os.environ.get("ANCHORWATCH_DATA_DIR") or default_data_folder()).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret(folder: Path) -> str:
    """Made on first use. A link appears whole or not at all, so processes that start together agree on it."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
