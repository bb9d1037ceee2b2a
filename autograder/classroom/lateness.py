"""When work was handed in, and whether that was late."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo

from autograder.errors import CourseError

_BLACKBOARD = re.compile(r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)$")
_WITHOUT_COLON = re.compile(r"(?<= )(\d?\d)(\d\d)(?=(\s[AP]M)?$)", re.IGNORECASE)
# 03/04/2031 is two dates, so the year must come first or the month be spelled out.
_CERTAIN = re.compile(r"(\d{4}-\d\d-\d\d|.*[A-Za-z]{3}.*\d{4}).*\d:\d\d")


@dataclass(frozen=True)
class Deadline:
    """The LMSs write times without a zone. They are read in the zone of `due`."""

    due: datetime

    @classmethod
    def parse(cls, due: str, zone: str | None) -> "Deadline":
        if not (time := read_time(due)):
            raise CourseError(f'--due {due} is not a date and time. Write "2031-03-04 23:59".')
        if zone:
            known = _zone(zone)
            return cls(time.astimezone(known) if time.tzinfo else time.replace(tzinfo=known))
        if not time.tzinfo:
            raise CourseError("--due needs a time zone. Add one, as in --timezone Europe/London.")
        return cls(time)

    def missed_by(self, time: datetime) -> bool:
        """The due minute counts to its end: 23:59:40 is in time for 23:59."""
        aware = time if time.tzinfo else time.replace(tzinfo=self.due.tzinfo)
        return aware.replace(second=0, microsecond=0) > self.due


def read_time(text: str) -> datetime | None:
    """A time as an LMS writes it in English, or None if it cannot be read for certain."""
    text = _WITHOUT_COLON.sub(r"\1:\2", _BLACKBOARD.sub(r"\1 \2:\3:\4", " ".join(text.split())))
    if not _CERTAIN.match(text):
        return None
    from dateutil import parser

    try:
        return parser.parse(text, tzinfos=_offset)
    except (ValueError, OverflowError):
        return None


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ValueError(f"{name} may stand for several zones")
    return seconds


def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        message = f"There is no time zone {name}. Use a name such as America/New_York."
        raise CourseError(message) from error
