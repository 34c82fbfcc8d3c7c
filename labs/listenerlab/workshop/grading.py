"""Grades a repaired stack on real brokers, so that any real fix passes."""

import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from listenerlab.catalogue import incidents as words
from listenerlab.catalogue.text import printable
from listenerlab.check.incidents.marks import Mark as Mark
from listenerlab.check.incidents.marks import Repair, dialled
from listenerlab.errors import BrokerWontStart
from listenerlab.stack.lifecycle import Stack
from listenerlab.stack.round_trip import PATIENCE
from listenerlab.trace import HOST_MACHINE, Address, Outcome, Trace
from listenerlab.views import notebook
from listenerlab.workshop import client
from listenerlab.workshop.cases import Case, Requirement, deployment
from listenerlab.workshop.page import link_to
from listenerlab.workshop.stacks import file_of

# A Service with several brokers behind it picks one at random, and may pick right by luck.
_TRIES = 5


@dataclass(frozen=True, repr=False)
class Grade:
    """What `verify` found. `passed` is true only if every mark is."""

    marks: tuple[Mark, ...]
    file: Path | None = field(default=None, compare=False)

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
        link = "" if self.passed else link_to(self.file)
        return notebook.verdict_card(self.passed, self._title, "".join(body) + link)


def grade(case: Case, stack: Stack) -> Grade:
    """Start `stack`, and try on it all that `case` asks for."""
    repair = Repair(case, deployment(case.path), deployment(file_of(stack)))
    if refusals := repair.refusals():
        return Grade(tuple(refusals))
    try:
        stack.up()
    except BrokerWontStart as refusal:
        return Grade((Mark(False, refusal.cause, Outcome.BROKER_WONT_START),))
    clients = _Clients(stack, _TRIES if case.is_manifest and case.brokers > 1 else 1)
    with _switched_off(stack, repair.set_aside):
        marks = repair.marks(clients.connect, clients.use)
    # A whole job is slow to fail, so these run only once the clients are known to work.
    if all(mark.ok for mark in marks):
        marks += _commands(case, stack)
    return Grade(tuple(marks))


@contextmanager
def _switched_off(stack: Stack, services: list[str]) -> Iterator[None]:
    running = [name for name in services if stack.container(name).status == "running"]
    for name in running:
        stack.kill(name)
    try:
        yield
    finally:
        if running:
            stack.start(*running)


def _commands(case: Case, stack: Stack) -> Iterator[Mark]:
    for check in case.checks:
        ok = stack.run(check.place, check.command).ok
        yield Mark(ok, check.rule if ok else f"This is not met: {check.rule}")
    for wanted in case.requirements:
        if wanted.command:
            result = stack.run(wanted.place, wanted.command, timeout=180)
            how = "finished" if result.ok else f"failed: {_last_error(result.output)}"
            yield Mark(result.ok, f"From {wanted.place}, the job {how}")


def _last_error(output: str) -> str:
    """A Java program's output ends in a stack trace, whose last lines say nothing."""
    errors: list[str] = re.findall(r"(?:Exception|Error): (.+)", output)
    return errors[-1][:300] if errors else output.strip()[-300:]


class _Clients:
    """Their settings are the ticket's own, so a reader cannot switch their verification off."""

    def __init__(self, stack: Stack, tries: int) -> None:
        self._stack = stack
        self._tries = tries
        self._topic = ""

    def connect(self, wanted: Requirement, address: str) -> Trace:
        for _ in range(self._tries):
            trace = self._stack.probe(wanted.place, address, wanted.settings, timeout=8)
            if trace.outcome != Outcome.OK:
                break
        return trace

    def use(self, wanted: Requirement, bootstrap: str, traces: list[Trace]) -> tuple[bool, str]:
        if name := self._from_hosts_file(wanted.place, dialled(traces)):
            return False, words.HOSTS_FILE.format(name=name)
        topic = self._topic or f"verify-{secrets.token_hex(4)}"
        arguments = (bootstrap, dict(wanted.settings), topic, not self._topic)
        if wanted.place == HOST_MACHINE:
            ok, said = client.use(*arguments)
        else:
            command = ["python3", "-m", client.__name__, json.dumps(arguments)]
            result = self._stack.run(wanted.place, command, timeout=6 * PATIENCE).check()
            ok, said = json.loads(result.stdout)
        if ok:
            self._topic = topic
        return ok, f"{said}."

    def _from_hosts_file(self, place: str, hosts: list[str]) -> str | None:
        """One of `hosts` that the hosts file answers, however it got in there."""
        if place == HOST_MACHINE:
            text = Path("/etc/hosts").read_text(errors="replace")
        else:
            text = self._stack.run(place, ["cat", "/etc/hosts"]).stdout
        entries = (line.partition("#")[0].lower().split() for line in text.splitlines())
        for address, *names in filter(None, entries):
            for name in (name for name in names if name in hosts):
                if not (name == "localhost" and Address(address, 0).is_loopback):
                    return name
        return None
