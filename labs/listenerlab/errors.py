"""Everything that listenerlab raises.

A client that cannot connect is not in here. That is the lesson, so it comes back as a Trace.

* LabError: the lab itself is broken
    * BadInput: an argument or a file cannot be used
        * NotKafka: the file may be sound, but it defines no broker
        * WrongPassword: a key or a store does not open
    * DiskFull: a write failed for lack of room
    * BrokerWontStart: Kafka refused its configuration
"""

import re


class LabError(Exception):
    """Something stands in the way: `cause` says what, and `remedy` what to do about it."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}".strip()

    def _render_traceback_(self) -> list[str]:
        # IPython calls this. Our own frames would only bury the message.
        return [f"{type(self).__name__}: {self}"]


class DiskFull(LabError):
    """There is no room for what has to be written."""


def full_disk(said: object) -> DiskFull | None:
    """The error to raise if that is what `said` means. Each program reports it in its own way."""
    found = re.search(r".*(no space left on device|disk quota exceeded).*", str(said), re.I)
    if found is None:
        return None
    return DiskFull(
        f"A disk is full: {found[0].strip()[:300]}",
        "Make room, then try again. `df -h` and `docker system df` show what takes it up.",
    )


class BadInput(LabError, ValueError):
    """An address, option or file that cannot be used as given."""


class NotKafka(BadInput):
    """A file that defines no Kafka broker. A search through a repository passes over it."""


class WrongPassword(BadInput):
    """The password of a key or a store is wrong or missing. A damaged file looks the same."""


class BrokerWontStart(LabError):
    """A broker exited during start-up. `reason` is in Kafka's own words."""

    def __init__(self, service: str, reason: str) -> None:
        super().__init__(
            f"{service} refused to start: {reason}",
            f"Correct that setting and start it again. stack.logs({service!r}) has the whole log.",
        )
        self.service = service
        self.reason = reason
