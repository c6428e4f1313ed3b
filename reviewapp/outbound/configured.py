"""What admins have connected, kept beside each domain's knowledge so that no answer pays a query to learn of it."""

from collections.abc import Callable
from dataclasses import dataclass

from anchors.changes import ChangeSet
from anchors.models import GENERAL
from anchors.snapshot import Snapshot


class Configured[T]:
    """Decorates a function that reads a domain's settings. It is run again only when the snapshot has been renewed."""

    def __init__(self, read: Callable[[str], T]) -> None:
        self._read = read
        self._kept: dict[str, tuple[Snapshot, T]] = {}

    def __call__(self, domain: str, known: Snapshot) -> T:
        kept = self._kept.get(domain)
        if kept is None or kept[0] is not known:
            kept = self._kept[domain] = known, self._read(domain)
        return kept[1]


@dataclass(frozen=True)
class Announcement(ChangeSet):
    """A revision that changes no row of knowledge, but renews every snapshot. Save the settings in `apply`'s `then`."""

    changes: tuple[()] = ()
    noun: str = ""
    action: str = "changed"

    def __bool__(self) -> bool:
        return True

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        return {self.noun: {self.action: 1}}

    @property
    def domains(self) -> list[str]:
        return [GENERAL]
