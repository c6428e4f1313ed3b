"""What the install keeps in its storage: PDFs, search indexes and uploads."""

from collections.abc import Iterator
from contextlib import suppress

from django.core.files.storage import default_storage


def stored_files(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from stored_files(f"{folder}{name}/")
