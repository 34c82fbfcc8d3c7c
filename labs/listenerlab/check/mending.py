"""`--fix`: applies one tested fix after another in memory, and then writes each file once."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from listenerlab.check.report import Report
from listenerlab.deployment import Deployment, Inputs, Saved
from listenerlab.errors import BadInput
from listenerlab.fixes.fix import Fix
from listenerlab.fixes.stored import Stored
from listenerlab.readers.files import STDIN, read

_SECONDS = 60
_MOST_FIXES = 200


class Mended(NamedTuple):
    """The `fixes` that were applied, and the `report` on the files as they now are."""

    fixes: tuple[Fix, ...]
    report: Report


def mend(deployment: Deployment, check: Callable[[Deployment], Report]) -> Mended:
    """Each fix is looked for in the text that the one before it left."""
    first = inputs = deployment.inputs
    if STDIN in first.names:
        raise BadInput("--fix cannot change standard input.", "Give the file's path.")
    applied: list[Fix] = []
    report, deadline = check(deployment), time.monotonic() + _SECONDS
    while len(applied) < _MOST_FIXES and time.monotonic() < deadline:
        fix = next(
            (each.fix for each in report.findings if each.fix and each.fix not in applied), None
        )
        if not fix:
            break
        applied.append(fix)
        inputs = _after(inputs, fix)
        # Every job of a CI file is read again, and what was not said of Docker stays open.
        report = check(read(inputs._replace(job=None)))
    changed = {name for fix in applied for name, *_ in fix.hunks}
    _write({name: (first.saved[name].data, inputs.saved[name].data) for name in sorted(changed)})
    return Mended(tuple(applied), report)


def _after(inputs: Inputs, fix: Fix) -> Inputs:
    texts, saved = dict(inputs.texts), dict(inputs.saved)
    for name in {hunk.file for hunk in fix.hunks}:
        own = [hunk for hunk in fix.hunks if hunk.file == name]
        lines = texts[name].split("\n")
        for _, start, old, new in reversed(own):
            lines[start : start + len(old)] = new
        texts[name] = "\n".join(lines)
        saved[name] = Saved(Stored(saved[name]).patched(own), saved[name].encoding)
    return inputs._replace(texts=texts, saved=saved)


def _write(contents: Mapping[str, tuple[bytes, bytes]]) -> None:
    """Every new file is complete on disk before the first takes the place of an old one."""
    ready: dict[Path, Path] = {}
    try:
        for name, (old, new) in contents.items():
            path = Path(name).resolve()  # A link stays a link.
            if path.read_bytes() != old:
                raise BadInput(f"{name} changed while it was checked.", "Run the command again.")
            if not os.access(path, os.W_OK):
                raise BadInput(f"{name} is read-only, so nothing was changed.", "Make it writable.")
            with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
                ready[path] = Path(file.name)
                file.write(new)
                file.flush()
                os.fsync(file.fileno())
            with suppress(PermissionError, AttributeError):  # Only root can, and not on Windows.
                os.chown(file.name, path.stat().st_uid, path.stat().st_gid)
            shutil.copymode(path, file.name)
        for path, temporary in ready.items():
            temporary.replace(path)
    except OSError as error:
        cause = f"Cannot write the fix to {name}: {error.strerror}."
        raise BadInput(cause, "Correct that, or apply the diff by hand.") from None
    finally:
        for temporary in ready.values():
            temporary.unlink(missing_ok=True)
