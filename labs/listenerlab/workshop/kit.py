"""Images, jars and wheels in one file, so that a room downloads them once."""

import sys
from collections.abc import Iterator
from pathlib import Path

from listenerlab.stack import downloads, engine, image, progress, setup, tools
from listenerlab.stack.paths import CACHE, ROOT
from listenerlab.workshop import archive

# These only fetch or build other downloads, are large and in an image already, or serve the tests.
_LEFT_OUT = (
    *("debezium", "go", "kubernetes-*", "maven", "node-linux", "nodejs", "postgresql"),
    *("test-*", "uv", "wheels"),
)


def wheels() -> downloads.Download:
    """Everything in requirements.txt, built for this machine's Python."""
    requirements = ROOT / "requirements.txt"

    def fill(folder: Path) -> None:
        pip = [
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "--no-deps",
            "--requirement",
            str(requirements),
        ]
        downloads.online([*pip, "--wheel-dir", folder], timeout=3600)

    pins = (repr(archive.this_platform()), requirements.read_text())
    return downloads.Download("wheels", "wheels for a kit", pins, fill)


def save(found: engine.Engine, path: Path) -> None:
    """Write a kit from a machine that has been set up."""
    folder = wheels().fetch()
    setup.set_up_the_clients(found)  # Set-up only warns if it cannot get them.
    setup.set_up_kubernetes(found)
    setup.set_up_the_databases(found)
    for what_an_attendee_may_lack in (tools.COMPOSE, tools.JAVA):
        what_an_attendee_may_lack.fetch()
    with progress.step(f"Writing {path.name}"), engine.translated():
        archive.write(path, _members(found, folder))


def _members(found: engine.Engine, wheel_folder: Path) -> Iterator[archive.Member]:
    for wheel in sorted(wheel_folder.iterdir()):
        yield archive.WHEELS + wheel.name, archive.pieces(wheel), 0o644
    for file in downloads.latest_files(without=_LEFT_OUT):
        name = archive.CACHE + file.relative_to(CACHE).as_posix()
        yield name, archive.pieces(file), file.stat().st_mode
    yield archive.IMAGES, image.saved(found), 0o644


def load(path: Path) -> None:
    """Put a kit's downloads in the cache and its images in the engine. `run` does the wheels."""
    with progress.step(f"Loading {path.name}"), archive.opened(path) as kit:
        found = engine.ensure()
        archive.unpack(kit, archive.CACHE, CACHE)
        with engine.translated(), kit.open(archive.IMAGES) as images:
            found.client.images.load(iter(lambda: images.read(2**20), b""))  # type: ignore[arg-type]
    if not image.is_built(found, image.CLIENTS):
        progress.notice(f"This kit is from an earlier release. {setup.WITHOUT_THE_CLIENTS}")
