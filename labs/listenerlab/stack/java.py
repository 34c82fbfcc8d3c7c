"""Java on the host, for Maven and for Spark: the machine's own if it will do, or else ours."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

OLDEST = 17


class Java(NamedTuple):
    version: int
    home: Path


def installed() -> Java | None:
    """The Java that JAVA_HOME or else PATH leads to, if it runs.

    Being there is not enough: macOS has a /usr/bin/java that only says how to get one.
    """
    home = os.environ.get("JAVA_HOME")
    command = [Path(home, "bin", "java") if home else "java", "-XshowSettings", "-version"]
    try:
        said = subprocess.run(command, capture_output=True, text=True, timeout=30).stderr
    except (OSError, subprocess.TimeoutExpired):
        return None
    version, folder = (
        re.search(r'version "(?:1\.)?(\d+)', said),
        re.search("java.home = (.+)", said),
    )
    return Java(int(version[1]), Path(folder[1] if folder else "")) if version else None


def ensure() -> Java:
    """A Java that Spark accepts, downloaded now if the machine has none."""
    if (own := installed()) and own.version >= OLDEST:
        return own
    from listenerlab.stack.tools import JAVA

    return Java(OLDEST, JAVA.fetch() / "lib" / "jvm")
