"""Pyodide, the Python that answers the published site's controls in the reader's browser."""

import base64
import hashlib
import os
import tarfile
import tempfile
from pathlib import Path

from listenerlab.errors import LabError
from listenerlab.stack.downloads import Download, online
from listenerlab.stack.tools import program

VERSION = "314.0.8"
# npm's `dist.integrity` for that version.
_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)


def unpack(tarball: Path, folder: Path) -> None:
    """Take what a browser needs out of npm's tarball, if that is the one that we pinned."""
    digest = base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode()
    if digest != _SHA512:
        raise LabError(
            f"What npm delivered is not Pyodide {VERSION}: its checksum differs.",
            "Check which registry npm uses (`npm config get registry`), then try again.",
        )
    with tarfile.open(tarball) as archive:
        for name in _FILES:
            member = archive.extractfile(f"package/{name}")
            assert member
            (folder / name).write_bytes(member.read())


def _fill(folder: Path) -> None:
    npm = program("npm", "nodejs=22")
    with tempfile.TemporaryDirectory() as scratch:
        online(
            [npm, "pack", f"pyodide@{VERSION}", "--ignore-scripts", "--pack-destination", scratch],
            timeout=900,
            env={"PATH": f"{npm.parent}{os.pathsep}{os.environ['PATH']}"},  # npm looks for node
        )
        unpack(Path(scratch, f"pyodide-{VERSION}.tgz"), folder)


RUNTIME = Download(
    "pyodide", "Pyodide, for the site", (VERSION, f"sha512-{_SHA512}", *_FILES), _fill
)
