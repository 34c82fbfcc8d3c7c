"""What `check` has to say about a file, as plain data."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from listenerlab.catalogue.problem import Severity
from listenerlab.fixes.fix import Fix
from listenerlab.trace import Outcome, Place, Trace


@dataclass(frozen=True)
class Finding:
    """A Problem as it is reported: in plain values, at a line, and perhaps with a fix.

    `code` is a key of `catalogue.rules.RULES`. `rule` is the same, except that it is "unknown"
    when the severity is "cannot-tell".
    Unless `line_at_fault`, no line is wrong, and `line` is only where the service starts. Something
    is missing, or the client that was asked about has the wrong address.
    """

    severity: Severity
    rule: str
    service: str
    file: str
    line: int
    message: str
    remedy: str
    fix: Fix | None = None
    line_at_fault: bool = True
    code: str = ""


@dataclass(frozen=True)
class NodeStatus:
    """`starts` is None when the file does not decide it. `version` is the one assumed or given."""

    service: str
    role: str
    dialect: str
    version: str | None
    starts: bool | None


@dataclass(frozen=True)
class Access:
    """One cell of the table. `bootstrap` is None if no address leads to the listener."""

    place: str
    cluster: str
    listener: str
    protocol: str
    outcome: Outcome
    bootstrap: str | None
    why: str

    @property
    def where(self) -> Place:
        """`place` is kept as text, for the JSON."""
        return Place.parse(self.place)


@dataclass(frozen=True)
class ClientStatus:
    """A service's own bootstrap setting, and how it fares."""

    service: str
    setting: str
    bootstrap: str
    outcome: Outcome


@dataclass(frozen=True)
class Report:
    """With a `trace`, the findings are about that one client only."""

    nodes: tuple[NodeStatus, ...]
    table: tuple[Access, ...]
    clients: tuple[ClientStatus, ...]
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]
    trace: Trace | None = None

    @property
    def exit_status(self) -> int:
        if self.trace:
            return self.trace.outcome.exit_status
        severities = {finding.severity for finding in self.findings}
        return 1 if "fault" in severities else 3 if "cannot-tell" in severities else 0

    def to_json(self) -> str:
        """For one client, its Trace with `findings` and `assumptions` added."""
        return json.dumps(self.to_data(), indent=2)

    def to_data(self) -> dict[str, Any]:
        data = asdict(self)
        for finding in data["findings"]:
            if finding["fix"]:
                del finding["fix"]["hunks"]
        if trace := data.pop("trace"):
            data = trace | {key: data[key] for key in ("findings", "assumptions")}
        return data
