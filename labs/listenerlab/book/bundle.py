"""The Python that the site sends to the browser: Pyodide, our views and all that they import."""

import shutil
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from listenerlab.stack import pyodide
from listenerlab.stack.paths import PACKAGE

_PARTS = ("trace", "kafka", "networks", "readers", "prediction", "fixes", "check", "views")
_OURS = ("*.py", "catalogue/*.py", *(f"{part}/**/*.py" for part in _PARTS))
# Each works as pure Python. PyYAML does without its C extension.
_LIBRARIES = ("PyYAML", "javaproperties", "python-dotenv")


def install(folder: Path) -> None:
    """Fill `folder` with what book/_static/worker.mjs loads."""
    shutil.copytree(pyodide.RUNTIME.require(), folder, dirs_exist_ok=True)
    write_archive(folder / "listenerlab.zip")


def write_archive(path: Path) -> None:
    with ZipFile(path, "w") as archive:
        for name, source in sorted(_files()):
            # A bare ZipInfo carries no date, so the same sources give the same archive.
            archive.writestr(ZipInfo(name), source.read_bytes(), ZIP_DEFLATED)


def _files() -> Iterator[tuple[str, Path]]:
    for pattern in _OURS:
        for path in PACKAGE.glob(pattern):
            yield path.relative_to(PACKAGE.parent).as_posix(), path
    for library in _LIBRARIES:
        for file in distribution(library).files or ():
            if file.suffix == ".py" or file.name.startswith("LICENSE"):
                yield file.as_posix(), Path(file.locate())
