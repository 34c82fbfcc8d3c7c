"""The incidents in labs/incidents/, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import unified_diff
from functools import cache
from pathlib import Path

import yaml

from listenerlab.stack.compose_file import no_such
from listenerlab.stack.paths import ROOT
from listenerlab.trace import Outcome

FOLDER = ROOT / "labs" / "incidents"


@dataclass(frozen=True)
class Requirement:
    """A client that must work when the incident is over.

    Without a `bootstrap`, it uses the BOOTSTRAP_SERVERS variable of its own service, which the
    reader may change. `command` is a job that must succeed there too.
    """

    place: str
    bootstrap: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    command: str | None = None


@dataclass(frozen=True)
class Case:
    """One incident. `outcome` is how its first failing requirement fails at the start."""

    name: str
    number: int
    title: str
    level: str
    area: str
    chapter: str
    story: str
    brokers: int
    requirements: tuple[Requirement, ...]
    outcome: Outcome
    hints: tuple[str, ...]
    explanation: str
    edits: tuple[tuple[str, str], ...]
    path: Path

    @property
    def starter(self) -> str:
        """The broken Compose file."""
        return self.path.read_text(encoding="utf-8")

    @property
    def task(self) -> str:
        clients = " and ".join(
            f"{wanted.place} (via {wanted.bootstrap or 'its BOOTSTRAP_SERVERS'})"
            for wanted in self.requirements
        )
        return f"It is solved when a client can produce and consume from {clients}."

    @property
    def solved(self) -> str:
        """The Compose file with our own fix made. Any other real fix passes as well."""
        text = self.starter
        for old, new in self.edits:
            text = text.replace(old, new)
        return text

    @property
    def diff(self) -> str:
        lines = unified_diff(self.starter.splitlines(), self.solved.splitlines(), n=1, lineterm="")
        return "\n".join("  ..." if line.startswith("@@") else line for line in list(lines)[3:])


@cache
def cases() -> tuple[Case, ...]:
    """Every incident, easiest first."""
    return tuple(_read(folder) for folder in sorted(FOLDER.glob("[0-9]*")))


def find(name: str | int) -> Case:
    """The incident with this name or number."""
    for case in cases():
        if str(name).lstrip("0") in (case.name, str(case.number)):
            return case
    raise no_such("incident", str(name), [case.name for case in cases()])


def _read(folder: Path) -> Case:
    number, _, name = folder.name.partition("-")
    data = yaml.safe_load((folder / "incident.yaml").read_text(encoding="utf-8"))
    data.update(
        requirements=tuple(Requirement(**each) for each in data["requirements"]),
        outcome=Outcome(data["outcome"]),
        hints=tuple(data["hints"]),
        edits=tuple((edit["from"], edit["to"]) for edit in data["edits"]),
        path=folder / "compose.yaml",
    )
    return Case(name=name, number=int(number), **{"brokers": 1, **data})
