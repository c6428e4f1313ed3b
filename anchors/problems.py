from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

_MOST_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    cause: str
    row: int | None = None

    def __str__(self) -> str:
        row = _(", row %(row)d") % {"row": self.row} if self.row else ""
        return f"{self.file}{row}: {self.cause}"


class Refused(Exception):
    """Something is wrong with the files, so nothing of the import is applied."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        lines = [str(problem) for problem in self.problems[:_MOST_SHOWN]]
        if more := len(self.problems) - len(lines):
            lines.append(_("… and %(count)d more.") % {"count": more})
        super().__init__("\n".join(lines))


class Unreadable(ValueError):
    """A whole file cannot be read. The message gives the cause; whoever catches it knows the file's name."""
