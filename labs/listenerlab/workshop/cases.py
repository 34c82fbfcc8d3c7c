"""Finds incidents: the book's, in labs/incidents/, and those in a team's own folder."""

import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from functools import cache
from pathlib import Path
from typing import NamedTuple

from listenerlab.catalogue.text import printable
from listenerlab.check.incidents import Ticket, read_ticket
from listenerlab.check.incidents.files import is_manifest
from listenerlab.check.incidents.ticket import Requirement as Requirement
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput
from listenerlab.readers.decoding import MAX_BYTES, load
from listenerlab.readers.files import read_text
from listenerlab.readers.yaml_tree import as_yaml
from listenerlab.stack.atomic import write_atomically
from listenerlab.stack.compose_file import no_such
from listenerlab.stack.paths import ROOT, RUN

FOLDER = ROOT / "labs" / "incidents"
TEAM = "team/"
"""Stands before the name of a team's incident, so that it can clash with none of ours."""

_TICKETS = ("incident.yaml", "incident.yml")
_STACKS = (
    *("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"),
    *("manifest.yaml", "manifest.yml"),
)
_MOST_FILES = 100
_NEW = f"`{RUN} incident new FOLDER` makes one to start from."


class Entry(NamedTuple):
    """An incident's folder, not yet read. Progress is stored under its `name`."""

    name: str
    number: int
    folder: Path

    @property
    def label(self) -> str:
        return _label(self.name, self.number)


@dataclass(frozen=True)
class Case(Ticket):
    """One incident. `path` is its Compose file or manifest, and `beside` has what goes with it."""

    name: str
    number: int
    path: Path
    starter: str
    beside: Mapping[str, bytes]
    is_manifest: bool = False

    @property
    def label(self) -> str:
        """`3`, or `T3` for a team's own."""
        return _label(self.name, self.number)

    @property
    def solved(self) -> str:
        """The file with the ticket's own fix made. Any other real fix passes as well."""
        return self.repaired(self.starter)

    def files(self, *, solved: bool = False) -> dict[str, bytes]:
        """What a reader's copy holds, by its path in their folder. The main file is first."""
        own = self.name.removeprefix(TEAM)
        main = f"{self.name}/team-{own}.yaml" if self.name != own else f"{own}.yaml"
        files = {main: self.starter.encode()}
        files |= {f"{self.name}/{name}": data for name, data in self.beside.items()}
        if solved:
            for name, text in _texts(files).items():
                if (repaired := self.repaired(text)) != text:
                    files[name] = repaired.encode()
        return files

    def copy_to(self, folder: Path, *, solved: bool = False, replace: bool = False) -> Path:
        """Write the files that `folder` lacks, or all of them. Returns the main file's path."""
        files = self.files(solved=solved)
        for name, data in files.items():
            if replace or not (folder / name).exists():
                write_atomically(folder / name, data)
                source = self.path.parent / name.removeprefix(f"{self.name}/")
                if source.is_file() and source.stat().st_mode & stat.S_IXUSR:
                    (folder / name).chmod(0o755)
        return folder / next(iter(files))

    @property
    def diff(self) -> str:
        rows = []
        after = _texts(self.files(solved=True))
        for name, text in _texts(self.files()).items():
            diff = list(unified_diff(text.splitlines(), after[name].splitlines(), n=1, lineterm=""))
            rows += [f"  # {name}"] if diff and self.beside else []
            rows += ["  ..." if line.startswith("@@") else line for line in diff[3:]]
        return "\n".join(rows)


def _label(name: str, number: int) -> str:
    return f"T{number}" if name.startswith(TEAM) else str(number)


def _texts(files: Mapping[str, bytes]) -> dict[str, str]:
    """Those that are text, and so can be edited."""
    texts = {}
    for name, data in files.items():
        with suppress(UnicodeDecodeError):
            texts[name] = data.decode().replace("\r\n", "\n")
    return texts


@cache
def cases() -> tuple[Case, ...]:
    """The book's incidents, easiest first."""
    return tuple(map(read, entries()))


def entries() -> list[Entry]:
    return _numbered(sorted(FOLDER.glob("[0-9]*")), "")


def team_entries(team: Path) -> list[Entry]:
    """The incidents in a team's folder, which may itself be a single incident."""
    if team.name in _TICKETS and team.is_file():
        team = team.parent
    if not team.is_dir():
        raise BadInput(printable(f"There is no folder {team}."), f"Check the path. {_NEW}")
    if _present(team, _TICKETS):
        return _numbered([team.resolve()], TEAM)
    inside = (each for each in sorted(team.iterdir()) if not each.name.startswith("."))
    if found := [each for each in inside if _present(each, _TICKETS + _STACKS)]:
        return _numbered(found, TEAM)
    cause = f"{team} holds no incident, which is a folder with incident.yaml and compose.yaml."
    raise BadInput(printable(cause), _NEW)


def _present(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _numbered(folders: list[Path], prefix: str) -> list[Entry]:
    """A folder with no number in front of its name comes after those that have one."""
    matches = {each: re.fullmatch("([0-9]{1,4})[-_ .]+(.+)", each.name) for each in folders}
    found = [Entry(prefix + m[2], int(m[1]), each) for each, m in matches.items() if m]
    last = max((entry.number for entry in found), default=0)
    rest = (each for each, match in matches.items() if not match)
    found += [Entry(prefix + each.name, n, each) for n, each in enumerate(rest, last + 1)]
    seen: dict[object, Entry] = {}
    for entry in found:
        for what, key in (("number", entry.number), ("name", entry.name.lower())):
            if (other := seen.setdefault(key, entry)) is not entry:
                cause = f"{other.folder} and {entry.folder} have the same {what}."
                raise BadInput(printable(cause), "Rename one of them.")
    return sorted(found, key=lambda entry: entry.number)


def find(name: str | int, team: Path | None = None) -> Case:
    """The incident with this name or number. A name that both have means the book's."""
    wanted = re.sub("^(t?)0+(?=[0-9]+$)", r"\1", str(name).strip().lower())
    known = []
    for entry in _candidates(team):
        if entry.name.lower() in (wanted, TEAM + wanted) or entry.label.lower() == wanted:
            return read(entry)
        known.append(entry.name)
    if re.fullmatch(f"t[0-9]+|{TEAM}.*", wanted) and not team:
        remedy = "Give their folder with --team, or in LISTENERLAB_TEAM_INCIDENTS."
        raise BadInput(printable(f"{name} is one of a team's own incidents."), remedy)
    raise no_such("incident", str(name), known)


def _candidates(team: Path | None) -> Iterator[Entry]:
    """One at a time, so that a fault in the team's folder does not stop the book's."""
    yield from entries()
    yield from team_entries(team) if team else ()


def read(entry: Entry) -> Case:
    ticket, stack = _present(entry.folder, _TICKETS), _present(entry.folder, _STACKS)
    if not ticket or not stack:
        lacking = _STACKS[0] if ticket else _TICKETS[0]
        raise BadInput(printable(f"{entry.folder} has no {lacking}."), _NEW)
    beside = _beside(entry.folder, (ticket, stack)) if entry.name.startswith(TEAM) else {}
    starter = deployment(stack)
    text = as_yaml(load(ticket), str(ticket))
    return Case(
        **vars(read_ticket(text, str(ticket), starter, _texts(beside).values())),
        name=entry.name,
        number=entry.number,
        path=stack,
        starter=starter.inputs.texts[starter.inputs.names[0]],
        beside=beside,
        is_manifest=is_manifest(starter),
    )


def deployment(path: Path) -> Deployment:
    """As a Stack runs it: with the .env beside it, and with no override file."""
    return read_text(load(path), str(path), environ=os.environ, on_disk=True)


def _beside(folder: Path, but: tuple[Path, ...]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for path in _plain_files(folder):
        if path not in but:
            files[path.relative_to(folder).as_posix()] = load(path)
        if len(files) > _MOST_FILES or sum(map(len, files.values())) > MAX_BYTES:
            cause = f"{folder} has more than {_MOST_FILES} files, or more than 5 MB."
            raise BadInput(printable(cause), "Keep only what its stack needs there.")
    return files


def _plain_files(folder: Path) -> Iterator[Path]:
    """Hidden ones may be an editor's copy of the solution, so only .env goes to the reader."""
    for path in sorted(folder.iterdir()):
        if path.name != ".env" and (path.name.startswith(".") or path.name.startswith(_TICKETS)):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _plain_files(path)
