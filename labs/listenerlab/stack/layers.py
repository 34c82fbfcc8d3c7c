"""One layer of an image: built from a recipe and its inputs, and again only when those change."""

import hashlib
import re
import tarfile
import tempfile
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import IO, Any

from docker.errors import APIError
from docker.models.images import Image

from listenerlab.errors import LabError, full_disk
from listenerlab.stack import locks, namespace, progress, registry
from listenerlab.stack.downloads import Download
from listenerlab.stack.engine import Engine
from listenerlab.stack.paths import CACHE, ROOT
from listenerlab.stack.process import TRY_AGAIN, last_lines

REPOSITORY = "listenerlab"
RECIPES = ROOT / "compose" / "image"
FINGERPRINT = "listenerlab.fingerprint"
"""A label on each layer, which a container of a lab image therefore has too."""


@dataclass(frozen=True)
class Installed:
    """A package of ours that holds no compiled code. Its version stands for its many files."""

    name: str

    @property
    def pins(self) -> tuple[str, ...]:
        return self.name, distribution(self.name).version

    def fetch(self) -> Path:
        return Path(str(distribution(self.name).locate_file(self.name)))


Inputs = Mapping[str, Path | Download | Installed]


def existing(engine: Engine, tag: str) -> Image | None:
    return registry.existing(engine, f"{REPOSITORY}:{tag}")


def is_current(layer: Image | None, parent: Image, recipe: str, inputs: Inputs) -> bool:
    return bool(layer and layer.labels.get(FINGERPRINT) == _fingerprint(parent, recipe, inputs))


def build(
    engine: Engine,
    tag: str,
    parent: Image,
    recipe: str,
    inputs: Inputs,
    *,
    title: str = "",
    variables: Mapping[str, str] | None = None,
    network: str | None = None,
    idly: bool = False,
    remedy: str = TRY_AGAIN,
) -> Image:
    """Build `recipe` on top of `parent`, unless the image `tag` was built from the same inputs.

    Progress is shown under `title`, if there is one. `variables` are set during the build alone.
    Built `idly`, it takes only the processor time that nothing else wants.
    """
    with locks.held(CACHE / f"{namespace.NAME}-{tag}.lock", f"building {tag}", 3600):
        old = existing(engine, tag)
        if old and is_current(old, parent, recipe, inputs):
            return old
        sources = {name: s if isinstance(s, Path) else s.fetch() for name, s in inputs.items()}
        shown = progress.step(title) if title else nullcontext(lambda _: None)
        with shown as advance, tempfile.TemporaryFile() as context:
            _pack({"Dockerfile": RECIPES / recipe, **sources}, context)
            events = engine.client.api.build(
                fileobj=context,
                custom_context=True,
                tag=f"{REPOSITORY}:{tag}",
                buildargs={"PARENT": parent.id, **(variables or {})},
                use_config_proxy=False,
                labels={FINGERPRINT: _fingerprint(parent, recipe, inputs)},
                network_mode=network,
                container_limits={"cpushares": 2} if idly and not engine.is_rootless else None,
                forcerm=True,
                decode=True,
                timeout=900,
            )
            if failure := _follow(events, advance):
                cause = f"Building {REPOSITORY}:{tag} failed: {failure}"
                raise full_disk(cause) or LabError(cause, remedy)
        new = engine.client.images.get(f"{REPOSITORY}:{tag}")
    if old and old.id != new.id:
        with suppress(APIError):  # A container may still be using it.
            old.remove()
    return new


def _follow(events: Any, advance: progress.Advance) -> str | None:
    """Why the build failed, if it did."""
    log = ""
    for event in events:
        if said := event.get("error") or event.get("errorDetail", {}).get("message"):
            return f"{said.strip()}\n{last_lines(log, 15)}"
        log += (line := event.get("stream", ""))
        if reached := re.match(r"step (\d+)/(\d+)", line, re.I):
            advance((int(reached[1]) - 1) / int(reached[2]))
    return None


def _files(source: Path) -> list[Path]:
    found = source.rglob("*") if source.is_dir() else [source]
    return sorted(path for path in found if path.is_file() and path.suffix != ".pyc")


def _fingerprint(parent: Image, recipe: str, inputs: Inputs) -> str:
    digest = hashlib.sha256(str(parent.id).encode())
    for source in (RECIPES / recipe, *inputs.values()):
        if not isinstance(source, Path):
            digest.update(repr(source.pins).encode())
        else:
            for path in _files(source):
                digest.update(bytes(path.relative_to(source)) + path.read_bytes())
    return digest.hexdigest()


def _pack(sources: Mapping[str, Path], context: IO[bytes]) -> None:
    files = {
        Path(name, path.relative_to(source)): path
        for name, source in sources.items()
        for path in _files(source)
    }
    with tarfile.open(fileobj=context, mode="w", format=tarfile.GNU_FORMAT) as archive:
        # The reader's umask and user number must not decide what the broker's user can read.
        for folder in sorted({folder for name in files for folder in name.parents[:-1]}):
            entry = tarfile.TarInfo(str(folder))
            entry.type, entry.mode = tarfile.DIRTYPE, 0o755
            archive.addfile(entry)
        for name, path in files.items():
            entry, facts = tarfile.TarInfo(str(name)), path.stat()
            entry.size, entry.mtime = facts.st_size, int(facts.st_mtime)
            entry.mode = 0o755 if name.parent.name.endswith("bin") else 0o644
            with path.open("rb") as file:
                archive.addfile(entry, file)
    context.seek(0)
