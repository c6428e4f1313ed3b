"""What importing some files would change. Making a plan writes nothing."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext as _

from anchors.changes import ChangeSet
from anchors.files import File, find_files
from anchors.models import Domain, Entry
from anchors.problems import Problem, Refused, Unreadable
from anchors.tables import reading


@dataclass(frozen=True, slots=True)
class Plan:
    changes: ChangeSet
    notes: Sequence[Problem]  # What was skipped or ignored.


def plan_import(paths: Sequence[Path], domain: str | None, scope: Collection[str] | None = None) -> Plan:
    """Raise Refused, with every problem that was found. `scope` limits the domains that rows may name."""
    domains = Domain.objects.values_list("name", flat=True)
    planner = _Planner(domain, {name for name in domains if scope is None or name in scope})
    if domain and domain not in planner.domains:
        raise Refused([Problem("--domain", reading.unknown_domain(domain, planner.domains))])
    with ExitStack() as opened:
        for file in find_files(paths, opened, planner.problems):
            try:
                planner.read(file)
            except Unreadable as error:
                planner.problems.append(Problem(file.name, str(error)))
    if planner.problems:
        raise Refused(planner.problems)
    return Plan(ChangeSet.diff(planner.entries), planner.notes)


@dataclass
class _Planner:
    domain: str | None
    domains: set[str]
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)

    def read(self, file: File) -> None:
        if file.suffix in reading.SUFFIXES:
            table = reading.TableFile(file.name, self.domain, self.domains)
            table.read(file.read(), file.suffix)
            self.entries += table.entries
            self.problems += table.problems
            self.notes += [Problem(file.name, note) for note in table.notes]
        elif file.named:
            raise Unreadable(_("files of this type cannot be imported"))
