"""The Python packages in a clone's .venv, installed an extra at a time, when one is first needed.

`run` installs only the `stacks` extra. An environment that the reader made is never changed.
"""

import importlib
import os
import sys
from importlib.metadata import requires
from pathlib import Path

from listenerlab.stack.paths import IS_CLONE, ROOT

PINS = ROOT / "requirements.txt"

_TITLES = {
    "jupyter": "JupyterLab",
    "spark": "PySpark, which is large",
    "book": "every chapter's Python packages",
    "dev": "the Python packages of the chapters, the site and the tests",
}
# Besides itself, what installing each of them provides.
_HOLDS = {"book": ("jupyter", "spark"), "dev": ("jupyter", "spark", "book")}
_VENV = ROOT / ".venv"
_MADE = _VENV / "installed"  # `run` writes the pins' checksum here.


def ensure(extra: str) -> None:
    """Install this extra of pyproject.toml, at the versions in requirements.txt."""
    if not _is_ours() or _is_installed(extra):
        return
    # Imported here, since the Spark image has this module and none of what these need.
    from listenerlab.stack import locks, prerequisites, progress
    from listenerlab.stack.downloads import online

    with locks.held(_VENV / "installing.lock", "installing Python packages", 3600):
        if _is_installed(extra):
            return
        prerequisites.check_disk(_VENV, 1 if extra == "jupyter" else 3)
        # Python compiles what is really imported, which is a small part, as it goes.
        pip = [sys.executable, "-m", "pip", "install", "--no-input", "--no-compile"]
        with progress.step(f"Installing {_TITLES[extra]}"):
            online([*pip, "--constraint", PINS, *names(extra)], timeout=3600)
        importlib.invalidate_caches()
        for each in (extra, *_HOLDS.get(extra, ())):
            Path(f"{_MADE}-{each}").write_bytes(_MADE.read_bytes())


def _is_ours() -> bool:
    return IS_CLONE and os.access(_MADE, os.W_OK) and _VENV.samefile(sys.prefix)


def _is_installed(extra: str) -> bool:
    stamp = Path(f"{_MADE}-{extra}")
    return stamp.exists() and stamp.read_bytes() == _MADE.read_bytes()


def names(extra: str) -> list[str]:
    """The packages that listenerlab itself asks for, with this extra or with none."""
    from packaging.requirements import Requirement

    wanted = map(Requirement, requires("listenerlab") or ())
    return [r.name for r in wanted if not r.marker or r.marker.evaluate({"extra": extra})]
