"""Grades a repaired stack by what its clients can do, so that any real fix passes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from listenerlab.catalogue.text import printable
from listenerlab.errors import BrokerWontStart
from listenerlab.stack.lifecycle import Stack
from listenerlab.stack.overlay import Config
from listenerlab.trace import HOST_MACHINE, Address, Outcome, Trace
from listenerlab.views import notebook
from listenerlab.workshop.cases import Case, Requirement

_NAME_CHECK = "SSL_ENDPOINT_IDENTIFICATION_ALGORITHM"


@dataclass(frozen=True)
class Mark:
    """One thing that was checked. `outcome` is set where a client or a broker decided it."""

    ok: bool
    said: str
    outcome: Outcome | None = None


@dataclass(frozen=True, repr=False)
class Grade:
    """What `verify` found. `passed` is true only if every mark is."""

    marks: tuple[Mark, ...]

    @property
    def passed(self) -> bool:
        return all(mark.ok for mark in self.marks)

    @property
    def _title(self) -> str:
        return "Solved" if self.passed else "Not solved yet"

    def __repr__(self) -> str:
        lines = (f"{'ok  ' if m.ok else 'FAIL'} {printable(m.said)}" for m in self.marks)
        return "\n".join([*lines, f"{self._title}."])

    def _repr_html_(self) -> str:
        body = (notebook.paragraph(f"{'✓' if m.ok else '✗'} {m.said}") for m in self.marks)
        return notebook.verdict_card(self.passed, self._title, "".join(body))


def grade(case: Case, stack: Stack) -> Grade:
    """Start `stack` afresh, and try every requirement of `case` on it."""
    if broken := tuple(broken_rules(case, stack.config, Stack(case.path).config)):
        return Grade(broken)
    try:
        stack.up()
    except BrokerWontStart as refusal:
        return Grade((Mark(False, refusal.cause, Outcome.BROKER_WONT_START),))
    marks = [_client(case, stack, requirement) for requirement in case.requirements]
    for requirement in case.requirements:
        # A whole job is slow to fail, so it runs only once its clients are known to connect.
        if requirement.command and all(mark.ok for mark in marks):
            result = stack.run(requirement.place, requirement.command, timeout=180)
            how = "finished" if result.ok else f"failed: {result.output.strip()[-300:]}"
            marks.append(Mark(result.ok, f"From {requirement.place}, the job {how}"))
    return Grade(tuple(marks))


def broken_rules(case: Case, config: Config, starter: Config) -> Iterator[Mark]:
    """Changes that would make a client work here, and would be no fix at work."""
    services = config["services"]
    for name, was in starter["services"].items():
        if name not in services:
            if name in (requirement.place for requirement in case.requirements):
                yield Mark(False, f"{name} is gone from the file, and it is one of the clients.")
        elif _wiring(services[name]) != _wiring(was):
            yield Mark(False, f"{name} has moved to another network. Machines stay where they are.")
    for name, service in services.items():
        for key, value in (service.get("environment") or {}).items():
            if key.endswith(_NAME_CHECK) and (value or "").lower() != "https":
                yield Mark(False, f"{name} has host name verification switched off, by {key}.")


def _wiring(service: Config) -> object:
    return service.get("network_mode"), sorted(service.get("networks") or ())


def _client(case: Case, stack: Stack, wanted: Requirement) -> Mark:
    place = wanted.place
    service = stack.config["services"].get(place, {})
    bootstrap = wanted.bootstrap or (service.get("environment") or {}).get("BOOTSTRAP_SERVERS")
    if not bootstrap:
        return Mark(False, f"{place} has no BOOTSTRAP_SERVERS variable.")
    where = f"From {place}, via {bootstrap}"
    # The client's settings are the incident's own, so its verification cannot be switched off.
    trace = stack.probe(place, bootstrap, wanted.settings, timeout=8)
    if trace.outcome != Outcome.OK:
        return Mark(False, f"{where}: {trace.outcome}. {trace.verdict}", trace.outcome)
    if len(trace.advertised) < case.brokers:
        return Mark(False, f"{where}: only {len(trace.advertised)} of {case.brokers} brokers.")
    if name := _from_hosts_file(stack, trace):
        return Mark(False, f"{where}: it works only because the hosts file there lists {name}.")
    trip = stack.round_trip(place, bootstrap, wanted.settings)
    return Mark(trip.ok, f"{where}: {trip.detail}.")


def _from_hosts_file(stack: Stack, trace: Trace) -> str | None:
    """A name that the client dialled and that its hosts file answered, however it got in there."""
    if trace.place == HOST_MACHINE:
        hosts = Path("/etc/hosts").read_text(errors="replace")
    else:
        hosts = stack.run(trace.place, ["cat", "/etc/hosts"]).stdout
    dialled = {step.address.host.lower() for step in trace.steps} - {"host.docker.internal"}
    for address, *names in filter(None, (x.partition("#")[0].split() for x in hosts.splitlines())):
        for name in dialled.intersection(map(str.lower, names)):
            if not (name == "localhost" and Address(address, 0).is_loopback):
                return name
    return None
