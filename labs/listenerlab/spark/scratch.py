"""The folder for Spark's temporary files, which goes when its run does, however that ends."""

import atexit
import fcntl
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

_PREFIX = "listenerlab-spark-"
_LOCK = "in-use"
# Java outlives Python by a moment, and a signal leaves Python no time to tidy up. So a shell waits
# for the end of a pipe that both hold open.
_REMOVER = 'exec 3<&0; (cat <&3; rm -rf -- "$0") &'


class Scratch:
    """`path` lasts while this process, or a child that inherits the descriptors `held`, lives."""

    def __init__(self) -> None:
        _remove_abandoned()
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX))
        atexit.register(shutil.rmtree, self.path, ignore_errors=True)
        lock, name = tempfile.mkstemp(dir=self.path)
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        Path(name).rename(self.path / _LOCK)  # Only now, so that no other run finds it unlocked.
        read, write = os.pipe()
        self.held = (lock, write)
        with os.fdopen(read) as pipe:
            subprocess.run(
                ["/bin/sh", "-c", _REMOVER, self.path],
                stdin=pipe,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                start_new_session=True,  # Jupyter and Ctrl-C signal the whole process group.
                timeout=60,
            )

    def release(self) -> None:
        for descriptor in self.held:
            os.close(descriptor)


def _remove_abandoned() -> None:
    """After a power cut, say. With no lock file there is no telling, so such a folder stays."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if folder.lstat().st_uid == os.getuid() and not folder.is_symlink():
                with (folder / _LOCK).open("r+") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
