"""One connection, from the name look-up to the broker's identity, written down step by step."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import NamedTuple

from listenerlab.model.address import Address
from listenerlab.model.metadata import Metadata
from listenerlab.model.trace import Stage, Step
from listenerlab.probe import sasl, tls
from listenerlab.probe.faults import Cause, Fault, listed, quoted
from listenerlab.probe.findings import Findings
from listenerlab.probe.link import Endpoint, Link, resolve
from listenerlab.probe.messages import METADATA
from listenerlab.probe.questions import ask_identity, ask_metadata
from listenerlab.probe.settings import ClientSettings
from listenerlab.probe.wire import Wire

_VOTE_API = 52
# In the order of how far the attempt got.
_NOBODY_THERE = (Cause.NO_ROUTE, Cause.REFUSED, Cause.DROPPED, Cause.HUNG_UP, Cause.SILENT)
_BAD_CERTIFICATE = (Cause.UNTRUSTED, Cause.WRONG_NAME, Cause.EXPIRED)


@dataclass(frozen=True)
class Client:
    """What all the connections of one probe share."""

    settings: ClientSettings
    contexts: tls.Contexts | None
    deadline: float


class _Failure(NamedTuple):
    """A failed attempt at one of a name's IP addresses, and the steps that it passed first."""

    address: Address
    steps: tuple[Step, ...]
    stage: Stage
    fault: Fault


class Visit:
    """Runs in one thread. `findings` is frozen, so another can read it at any moment."""

    def __init__(self, client: Client, address: Address, broker: int | None = None) -> None:
        self.findings = Findings(address, broker)
        self.stage: Stage | None = None
        self.wire: Wire | None = None
        self._client = client
        self._link: Link | None = None

    def bootstrap(self) -> None:
        """Get the broker list. The connection stays open for further questions."""
        with self._recorded():
            metadata = self._broker_list(self._enter())
            self._passed(f"{_count(len(metadata.brokers), 'broker')}{_of_cluster(metadata)}")

    def check(self, cluster_id: str | None) -> None:
        """See whether an advertised address leads to the broker that it was advertised for."""
        with closing(self), self._recorded():
            wire = self._enter()
            metadata = self._broker_list(wire)
            self.stage = Stage.IDENTITY
            if cluster_id and metadata.cluster_id and metadata.cluster_id != cluster_id:
                raise Fault(Cause.OTHER_CLUSTER, f"a broker{_of_cluster(metadata)} answered")
            assert self.findings.broker is not None
            identity = ask_identity(wire, self.findings.broker)
            self.findings = replace(self.findings, identity=identity)
            if identity.confirmed is False:
                who = "another broker" if identity.id is None else f"broker {identity.id}"
                raise Fault(Cause.OTHER_BROKER, f"{who} answered")
            if identity.confirmed:
                self._passed(f"broker {identity.id} answered")
            else:
                self._note(f"unverified: {identity.excuse}")

    def close(self) -> None:
        if self._link:
            self._link.close()

    def _enter(self) -> Wire:
        settings = self._client.settings
        self.stage = Stage.RESOLVE
        if monotonic() > self._client.deadline:
            raise Fault(Cause.OUT_OF_TIME, "no time was left")
        endpoints = resolve(self.findings.address, settings.address_family)
        self._passed(listed([endpoint.address.host for endpoint in endpoints]))
        wire = self.wire = self._first_to_answer(endpoints)
        if not wire.offers(METADATA.key):
            if wire.offers(_VOTE_API):
                raise Fault(Cause.CONTROLLER, "a controller listener, which serves no metadata")
            raise Fault(Cause.NOT_KAFKA, "a list of APIs without Metadata")
        version = wire.version(METADATA)
        self._passed("Kafka answered" + (f"; using Metadata v{version}" if version else ""))
        if settings.uses_sasl:
            self.stage = Stage.SASL
            sasl.log_in(wire, settings)
            self._passed(f"logged in with {settings.sasl_mechanism}")
        return wire

    def _first_to_answer(self, endpoints: list[Endpoint]) -> Wire:
        """Try a name's addresses in turn, as clients do: `localhost` is often ::1 first."""
        resolved = self.findings
        failures: list[_Failure] = []
        for index, endpoint in enumerate(endpoints):
            start = len(self.findings.steps)
            # An address that swallows packets must leave time for those after it.
            share = (self._client.deadline - monotonic()) / min(len(endpoints) - index, 3)
            try:
                wire = self._open(endpoint, monotonic() + share)
            except Fault as fault:
                if fault.cause not in _NOBODY_THERE:
                    raise
                assert self.stage
                steps = self.findings.steps[start:]
                failures.append(_Failure(endpoint.address, steps, self.stage, fault))
                self.findings = _after(resolved, failures)
            else:
                wire.link.deadline = self._client.deadline
                self.findings = replace(self.findings, reached=endpoint.address)
                return wire
        # The attempt that got furthest says the most. That IPv6 is switched off is no news.
        furthest = max(failures, key=lambda failure: _NOBODY_THERE.index(failure.fault.cause))
        dull = (furthest.fault.cause, Cause.NO_ROUTE)
        found = _after(resolved, [f for f in failures if f.fault.cause not in dull])
        self.findings = replace(found, steps=found.steps + furthest.steps)
        self.stage = furthest.stage
        raise furthest.fault

    def _open(self, endpoint: Endpoint, deadline: float) -> Wire:
        self.stage = Stage.CONNECT
        link = self._dial(endpoint, deadline)
        self._passed(f"connected to {endpoint.address}")
        try:
            if self._client.contexts:
                self.stage = Stage.TLS
                link = self._secure(link, self._client.contexts)
            self.stage = Stage.API_VERSIONS
            return Wire(link)
        except Fault as fault:
            raise self._explained(fault, link) from None

    def _dial(self, endpoint: Endpoint, deadline: float) -> Link:
        self.close()
        self._link = Link(endpoint, deadline)
        self._link.connect()
        return self._link

    def _redial(self, link: Link) -> Link:
        return self._dial(link.endpoint, link.deadline)

    def _secure(self, link: Link, contexts: tls.Contexts) -> Link:
        host = self.findings.address.host
        try:
            version, certificate = link.start_tls(contexts.strict(), host)
        except Fault as fault:
            if fault.cause not in _BAD_CERTIFICATE:
                raise
            with suppress(Fault):
                _, certificate = self._redial(link).start_tls(tls.onlooker(), host)
                fault.detail += f"; {tls.describe(certificate, fault.cause)}"
            waived = fault.cause is Cause.WRONG_NAME or not self._client.settings.verify_chain
            if not (contexts.lenient and waived):
                raise
            link = self._redial(link)
            link.start_tls(contexts.lenient(), host)
            self.findings = replace(self.findings, waived=fault)
            self._note(f"ignored, as the settings ask: {fault.detail}")
        else:
            self._passed(f"{version}, {tls.describe(certificate)}")
        return link

    def _explained(self, fault: Fault, link: Link) -> Fault:
        """Look again where one attempt cannot tell two causes apart."""
        if fault.cause is Cause.CERTIFICATE_REJECTED or (
            fault.cause is Cause.TLS_REFUSED
            and "handshake failure" in fault.detail
            # TLS 1.2 has one alert for "no cipher in common" and for "no client certificate".
            # Only the second comes after the peer has shown its own certificate.
            and self._shows_certificate(link)
        ):
            # Under TLS 1.3 the alert arrives after the handshake, in place of the first response.
            self.stage = Stage.TLS
            if self._client.settings.has_certificate:
                return Fault(Cause.CERTIFICATE_REJECTED, fault.detail)
            return Fault(Cause.WANTS_CERTIFICATE, f"no client certificate: {fault.detail}")
        if fault.cause is not Cause.HUNG_UP:
            return fault
        # Kafka hangs up on the wrong protocol. So does Docker's proxy with nothing behind it.
        if self.stage is Stage.TLS:
            with suppress(Fault):
                Wire(self._redial(link))
                return Fault(Cause.NO_TLS, "closed on TLS, but Kafka answers in plaintext")
        elif self._client.contexts:
            return Fault(Cause.CLOSED_AFTER_TLS, fault.detail)
        elif self._shows_certificate(link):
            return Fault(Cause.WANTS_TLS, "closed on plaintext, but answers in TLS")
        return fault

    def _shows_certificate(self, link: Link) -> bool:
        try:
            self._redial(link).start_tls(tls.sceptic(), self.findings.address.host)
        except Fault as fault:
            return fault.cause in _BAD_CERTIFICATE
        return False

    def _broker_list(self, wire: Wire) -> Metadata:
        self.stage = Stage.METADATA
        try:
            metadata = ask_metadata(wire, topics=False)
        except Fault as fault:
            # A SASL listener answers ApiVersions for anyone, and then hangs up on Metadata.
            hung_up = fault.cause is Cause.HUNG_UP and not self._client.settings.uses_sasl
            if hung_up and (mechanisms := self._mechanisms(wire.link)):
                detail = f"no login; the listener offers {mechanisms}"
                raise Fault(Cause.WANTS_SASL, detail) from None
            raise
        self.findings = replace(self.findings, metadata=metadata)
        return metadata

    def _mechanisms(self, link: Link) -> str | None:
        with suppress(Fault):
            link = self._redial(link)
            if contexts := self._client.contexts:
                link.start_tls((contexts.lenient or contexts.strict)(), self.findings.address.host)
            return sasl.offered(Wire(link))
        return None

    @contextmanager
    def _recorded(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            assert self.stage
            if self.findings.reached and fault.cause in _NOBODY_THERE:
                # Kafka has answered here, so the address is not to blame.
                fault = Fault(Cause.NO_METADATA, fault.detail)
            self.findings = self.findings.with_fault(self.stage, fault)

    def _passed(self, detail: str) -> None:
        assert self.stage
        self.findings = self.findings.with_step(self.stage, True, detail)

    def _note(self, detail: str) -> None:
        assert self.stage
        self.findings = self.findings.with_step(self.stage, None, detail)


def _after(found: Findings, failures: list[_Failure]) -> Findings:
    for failure in failures:
        found = found.with_step(Stage.CONNECT, None, f"{failure.address}: {failure.fault.detail}")
    return replace(found, dead_ends=tuple(failure.address for failure in failures))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _of_cluster(metadata: Metadata) -> str:
    return f" in cluster {quoted(metadata.cluster_id, 60)}" if metadata.cluster_id else ""
