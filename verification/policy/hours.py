from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta


@dataclass(frozen=True, slots=True)
class StaffedHours:
    """When reviewers work. A shift that closes no later than it opens runs into the next day."""

    days: tuple[Annotated[int, Meta(ge=0, le=6)], ...] = (0, 1, 2, 3, 4, 5, 6)  # Monday is 0.
    opens: time = time(0)
    closes: time = time(0)
    time_zone: str = "UTC"

    def __post_init__(self) -> None:
        if not self.days:
            raise ValueError("staffed hours need at least one day")
        if self.time_zone != "UTC" and self.time_zone not in available_timezones():
            raise ValueError(f"unknown time zone {self.time_zone!r}")

    def covers(self, moment: datetime) -> bool:
        return self.next_staffed(moment) == moment

    def next_staffed(self, moment: datetime) -> datetime:
        """This moment if somebody is at work, else the start of the next shift."""
        zone = ZoneInfo(self.time_zone)
        days = (moment.astimezone(zone).date() + timedelta(offset) for offset in range(-1, 8))
        overnight = timedelta(self.closes <= self.opens)
        return next(
            max(moment, datetime.combine(day, self.opens, zone))
            for day in days
            if day.weekday() in self.days and moment < datetime.combine(day + overnight, self.closes, zone)
        )
