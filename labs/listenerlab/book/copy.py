"""A reader's own copy of the chapters and the Compose files.

Its record, format 1, is {"format": 1, "files": {PATH: SHA256}}: each file as we last wrote it. A
file that still matches may be brought up to date, or removed if we no longer ship it. Any other is
the reader's, and is left alone.
"""

import hashlib
import json
from pathlib import Path

from listenerlab.errors import BadInput
from listenerlab.stack.atomic import write_atomically
from listenerlab.stack.paths import COPY_RECORD, ROOT

FORMAT = 1
_SHIPPED = (
    "book/*.*",
    "book/images/*",
    "book/reference/*.*",
    "compose/*.yaml",
    "compose/databases/*",
    "compose/kubernetes/*",
    "compose/recipes/*",
)


def refresh(folder: Path, source: Path = ROOT) -> list[str]:
    """Copy the book into `folder`. Returns the reader's files that hide a newer one of ours."""
    record = _read(folder / COPY_RECORD)
    kept = []
    for original in sorted(path for pattern in _SHIPPED for path in source.glob(pattern)):
        if not original.is_file():
            continue
        name = original.relative_to(source).as_posix()
        target, ours = folder / name, _digest(original)
        theirs = _digest(target) if target.exists() or target.is_symlink() else None
        if theirs in (None, ours, record.get(name)):
            if theirs != ours:
                write_atomically(target, original.read_bytes())
            record[name] = ours
        elif record.get(name) != ours:
            kept.append(name)
    for name in [name for name in record if not (source / name).exists()]:
        # We no longer ship it, and it would stand beside whatever has replaced it.
        target = folder / name
        if target.resolve().is_relative_to(folder.resolve()) and _digest(target) == record.pop(
            name
        ):
            target.unlink()
    text = json.dumps({"format": FORMAT, "files": record}, indent=2)
    write_atomically(folder / COPY_RECORD, text + "\n")
    return kept


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "not a file"


def _read(path: Path) -> dict[str, str]:
    try:
        data = json.loads(path.read_bytes())
        is_later, files = data["format"] > FORMAT, dict(data["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # With no record, every file that differs from ours counts as the reader's.
    if is_later:
        raise BadInput(
            f"{path.parent} was made by a later release.",
            "Update listenerlab, or name a new folder.",
        )
    return files
