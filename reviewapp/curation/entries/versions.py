"""History rows, each with what it changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from anchors.models import Entry

_ACTIONS = {"+": "added", "~": "changed", "-": "removed"}


@dataclass(frozen=True, slots=True)
class Version:
    row: Any
    before: Any | None

    @property
    def action(self) -> str:
        return _ACTIONS[self.row.history_type]

    @property
    def entry(self) -> Entry:
        model: type[Entry] = self.row.instance_type
        return model(**{name: getattr(self.row, name) for name in ("id", *model.content_fields())})

    @property
    def fields(self) -> list[tuple[str, Any, Any]]:
        """The label, old value and new value of each field that changed."""
        if self.before is None or self.action != "changed":
            return []
        model = self.row.instance_type
        pairs = ((name, getattr(self.before, name), getattr(self.row, name)) for name in model.content_fields())
        return [(model._meta.get_field(name).verbose_name, old, new) for name, old, new in pairs if old != new]


def versions_of(rows: QuerySet[Any], most: int) -> Sequence[Version]:
    history = rows.model._default_manager
    earlier = history.filter(id=OuterRef("id"), history_id__lt=OuterRef("history_id")).order_by("-history_id")
    found = rows.select_related("history_user").annotate(earlier=Subquery(earlier.values("history_id")[:1]))
    newest = list(found.order_by("-history_id")[:most])
    before = history.in_bulk([row.earlier for row in newest if row.earlier])
    return [Version(row, before.get(row.earlier)) for row in newest]
