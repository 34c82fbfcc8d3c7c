"""The private engine's network namespace, which has no route out, and the way into and out of it.

`run` reads this before any library is installed, so it uses none.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from listenerlab.stack.process import answer, call

ASKED_FOR = re.sub(r"\W", "-", os.environ.get("LISTENERLAB_ENGINE", ""))
"""Set, this names a separate private engine, which is used even where Docker answers."""

NAME = f"listenerlab-{ASKED_FOR}" if ASKED_FOR else "listenerlab"
FOLDER = Path("/run", NAME)
NEEDS_PRIVILEGE = "Root here may lack privileges, as in a container. Use a machine with Docker."

_INSIDE = Path("/run/netns", NAME)
_OUTSIDE = FOLDER / "outside"
_HERE = "/proc/self/ns/net"


def create() -> None:
    """Make the namespace, unless it is there and sound."""
    enter = ["nsenter", f"--net={_INSIDE}"]
    if answer([*enter, "true"]) is None:
        answer(["ip", "netns", "delete", NAME])
        call(["ip", "netns", "add", NAME], timeout=20, remedy=NEEDS_PRIVILEGE)
    call([*enter, "ip", "link", "set", "lo", "up"], timeout=20, remedy=NEEDS_PRIVILEGE)


def remove() -> None:
    # The engine mounts each namespace that it uses, and leaves this one mounted when it stops.
    for mount in (*FOLDER.glob("exec/netns/*"), _OUTSIDE):
        while answer(["umount", mount]) is not None:
            pass
    answer(["ip", "netns", "delete", NAME])


def is_inside() -> bool:
    return _INSIDE.exists() and _INSIDE.samefile(_HERE)


def entering(command: list[str]) -> list[str]:
    """`command`, wrapped so that it runs inside. Notes where it came from, for `leaving`."""
    if is_inside():
        return command
    if not _knows_the_way_out():
        _OUTSIDE.touch()
        call(["mount", "--bind", _HERE, _OUTSIDE], timeout=20, remedy=NEEDS_PRIVILEGE)
    return ["nsenter", f"--net={_INSIDE}", *command]


def leaving(command: Sequence[str | Path]) -> list[str | Path]:
    """`command`, wrapped so that it has the machine's network. Only downloads may use this."""
    if is_inside() and os.geteuid() == 0 and _knows_the_way_out():
        return ["nsenter", f"--net={_OUTSIDE}", *command]
    return list(command)


def _knows_the_way_out() -> bool:
    return _OUTSIDE.exists() and _OUTSIDE.stat().st_dev == Path(_HERE).stat().st_dev
