"""The branch's local time. Tests replace `now`."""

from datetime import datetime


def now() -> datetime:
    return datetime.now().astimezone().replace(tzinfo=None)
