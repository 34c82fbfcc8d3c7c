"""What both graders make of a repair. They differ only in where a client's Trace comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from listenerlab.catalogue import incidents as words
from listenerlab.check.incidents import terms
from listenerlab.check.incidents.files import written
from listenerlab.check.incidents.ticket import Requirement, Ticket
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.prediction.world import World
from listenerlab.trace import Outcome, Trace


@dataclass(frozen=True)
class Mark:
    """One thing that was checked. `outcome` is set where a client or a broker decided it."""

    ok: bool
    said: str
    outcome: Outcome | None = None


Connect = Callable[[Requirement, str], Trace]
"""What happens to this client when it starts from this one address."""

Use = Callable[[Requirement, str, list[Trace]], tuple[bool, str]]
"""Whether a client that connects can also produce and consume, and the words for that."""


def dialled(traces: list[Trace]) -> list[str]:
    """The hosts that a client connected to, but for the name that Linux's Docker must be told."""
    hosts = {step.address.host.lower() for trace in traces for step in trace.steps}
    return sorted(hosts - {"host.docker.internal"})


class Repair:
    """A reader's file, beside the ticket and the file that they started from."""

    def __init__(self, ticket: Ticket, starter: Deployment, repaired: Deployment) -> None:
        self._before, self._after = written(starter), written(repaired)
        self.ticket, self.deployment = ticket, self._after.deployment
        self.set_aside = terms.set_aside(ticket, self._before, self._after)

    def refusals(self) -> list[Mark]:
        """The terms that it breaks. With any, there is no need to try a client."""
        broken = terms.broken_terms(self.ticket, self._before, self._after)
        return [Mark(False, said) for said in broken]

    def marks(self, connect: Connect, use: Use) -> list[Mark]:
        """One for each requirement, in order, and then any about the stack as a whole."""
        marks = [self._client(wanted, connect, use) for wanted in self.ticket.requirements]
        # A lone broker serves its clients without this, so there it is more than a ticket asks.
        if self.ticket.brokers > 1 and all(mark.ok for mark in marks):
            for name, (peer, why) in World(self.deployment).cut_off.items():
                marks.append(Mark(False, words.CUT_OFF.format(peer=peer.name, name=name, why=why)))
        return marks + [Mark(True, words.SET_ASIDE.format(name=name)) for name in self.set_aside]

    def _client(self, wanted: Requirement, connect: Connect, use: Use) -> Mark:
        place, source = wanted.place, wanted.bootstrap_from
        if not (bootstrap := self._after.bootstrap(wanted)):
            if source:
                return Mark(False, words.NO_ADDRESS.format(path=source.path, place=place))
            return Mark(False, words.NO_VARIABLE.format(place=place))
        try:
            addresses = [str(each) for each in parse_bootstrap(bootstrap)]
        except BadInput as error:
            return Mark(False, words.BAD_BOOTSTRAP.format(place=place, why=error.cause))

        def mark(ok: bool, via: str, what: str, outcome: Outcome | None = None) -> Mark:
            return Mark(ok, words.FROM.format(place=place, bootstrap=via, what=what), outcome)

        # A client may start from any address of its list, so one that works is not enough.
        traces = []
        for address in addresses:
            traces.append(trace := connect(wanted, address))
            if trace.outcome != Outcome.OK:
                return mark(False, address, f"{trace.outcome}. {trace.verdict}", trace.outcome)
            if fault := self._shortcut(wanted, trace):
                return mark(False, address, fault)
        ok, what = use(wanted, bootstrap, traces)
        return mark(ok, bootstrap, what)

    def _shortcut(self, wanted: Requirement, trace: Trace) -> str | None:
        if len(trace.advertised) < self.ticket.brokers:
            return words.TOO_FEW.format(found=len(trace.advertised), wanted=self.ticket.brokers)
        service = self._after.service_at(wanted.place)
        for host in map(self._after.in_the_lab, dialled([trace])):
            if service and host in service.extra_hosts:
                return words.HOSTS_FILE.format(name=host)
            if service and service.links.get(host, host).lower() != host:
                return words.LINKED.format(name=host)
            if wanted.may_dial and not any(fnmatchcase(host, each) for each in wanted.may_dial):
                return words.ONLY_IN_THE_LAB.format(host=host, rule=wanted.dialling_rule)
        return None
