"""The whole probe: every bootstrap address at once, then every advertised broker at once."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from time import monotonic

from listenerlab.catalogue import steps as words
from listenerlab.diagnosis.diagnose import diagnose
from listenerlab.diagnosis.observation import Observation
from listenerlab.errors import BadInput
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.kafka.client import ClientSettings
from listenerlab.probe import tls
from listenerlab.probe.failure import Failure
from listenerlab.probe.questions import ask_identity, ask_metadata
from listenerlab.probe.visit import Terms, Visit
from listenerlab.probe.wire import Wire
from listenerlab.trace import Address, Cause, Stage, Step, Trace

# Half of the 256 descriptors that macOS gives a process.
_MAX_CONNECTIONS = 128
_MAX_TIMEOUT = 3600


def probe(
    bootstrap: str,
    settings: Mapping[str, str] | None = None,
    *,
    timeout: float = 5.0,
    place: str = "here",
) -> Trace:
    """Connect as a client would, and report how far that gets and why.

    `bootstrap` is a `bootstrap.servers` value. `settings` are client settings in librdkafka's or
    Java's spelling, such as `{"security.protocol": "SSL", "ssl.ca.location": "ca.pem"}`. All the
    connections together get `timeout` seconds. `place` names where the client stands.

    A failure to connect is returned as a Trace. Only unusable arguments raise, with BadInput.
    """
    if not 0 < timeout <= _MAX_TIMEOUT:
        raise BadInput(
            f"The timeout cannot be {timeout:g}.",
            f"Give seconds, above 0 and up to {_MAX_TIMEOUT}.",
        )
    addresses = parse_bootstrap(bootstrap)
    parsed = ClientSettings.parse(settings or {})
    contexts = tls.contexts(parsed) if parsed.uses_tls else None
    end = monotonic() + timeout
    # Sockets give up a little early, so that each can say what it was waiting for.
    terms = Terms(parsed, contexts, deadline=end - min(0.1, timeout / 10))
    seen = _observe(terms, addresses, end, patience=min(1.0, timeout / 4))
    rootless = False
    if contexts and parsed.verify_chain and any(each.metadata for each in seen):
        from listenerlab.probe.stores import lacks_a_root  # Only TLS pays for loading it.

        rootless = lacks_a_root(parsed)
    return diagnose(place, bootstrap, parsed, seen, rootless=rootless)


def _observe(
    terms: Terms, addresses: Sequence[Address], end: float, patience: float
) -> list[Observation]:
    """`patience` is the least time that a peer must get before its silence counts against it."""
    visits = [Visit(terms, address) for address in addresses]
    futures = _start(visits, Visit.bootstrap)
    try:
        pending = set(futures)
        while pending and monotonic() < end and not any(v.seen.metadata for v in visits):
            pending = wait(pending, end - monotonic(), FIRST_COMPLETED).not_done
        # Waiting for the rest makes the choice below repeatable, but a dead one gets only so long.
        wait(pending, min(patience, (end - monotonic()) / 2))
        bootstraps = list(map(_collect, visits, futures))
        chosen = next((i for i, found in enumerate(bootstraps) if found.metadata), None)
        if chosen is None:
            return bootstraps

        metadata, wire = bootstraps[chosen].metadata, visits[chosen].wire
        assert metadata and wire
        hurried = end - monotonic() < patience
        checks = [Visit(terms, broker.address, broker.id) for broker in metadata.brokers]
        checking = _start(checks, lambda visit: visit.check(metadata.cluster_id))
        bootstraps[chosen] = _with_gaps(_with_details(bootstraps[chosen], wire))
        wait(checking, end - monotonic())
        brokers = list(map(_collect, checks, checking))
        return bootstraps + [_excused(found) if hurried else found for found in brokers]
    finally:
        for visit, future in zip(visits, futures, strict=True):
            future.add_done_callback(lambda _, visit=visit: visit.close())  # type: ignore[misc]


def _with_details(found: Observation, wire: Wire) -> Observation:
    """Ask the bootstrap broker who it is, and for the topics. The verdict can do without both."""
    assert found.metadata
    brokers = found.metadata.brokers
    identity = ask_identity(wire, brokers[0].id if brokers else 0)
    if identity.confirmed is False and identity.id is not None:
        identity = ask_identity(wire, identity.id)
    found = replace(found, identity=identity)
    try:
        metadata = ask_metadata(wire, topics=True)
    except Failure as failure:
        why = failure.detail
    else:
        if metadata.brokers == brokers:
            return replace(found, metadata=metadata)
        why = words.LIST_CHANGED
    detail = words.TOPICS_UNREAD.format(detail=why)
    step = Step(Stage.METADATA, found.address, None, detail, cause=Cause.TOPICS_UNREAD)
    return found.with_step(step)


def _with_gaps(found: Observation) -> Observation:
    """Record on the step that brought the broker list what is missing from it."""
    assert found.metadata
    if not found.metadata.brokers:
        cause = Cause.NO_BROKERS
    elif found.left_out or any(each.lacks_listener for each in found.metadata.partitions):
        cause = Cause.LEFT_OUT
    else:
        return found
    steps = (
        replace(step, cause=cause) if step.stage is Stage.METADATA and step.ok else step
        for step in found.steps
    )
    return replace(found, steps=tuple(steps))


def _start(visits: Sequence[Visit], work: Callable[[Visit], None]) -> list[Future[None]]:
    """Unlike ThreadPoolExecutor's, these threads cannot keep the process from exiting."""
    futures: list[Future[None]] = [Future() for _ in visits]
    queue = deque(zip(visits, futures, strict=True))

    def drain() -> None:
        with suppress(IndexError):
            while True:
                visit, future = queue.popleft()
                try:
                    work(visit)
                    future.set_result(None)
                except Exception as error:
                    future.set_exception(error)

    for _ in visits[:_MAX_CONNECTIONS]:
        Thread(target=drain, name="listenerlab-probe", daemon=True).start()
    return futures


def _collect(visit: Visit, future: Future[None]) -> Observation:
    if future.done():
        future.result()
        return visit.seen
    # Its thread runs on, so an answer or an ending that it has only just recorded does not count.
    found, stage = visit.seen, visit.stage
    steps = tuple(s for s in found.steps if s.stage is not Stage.METADATA and not s.cause)
    found = replace(found, steps=steps, metadata=None)
    if stage is Stage.RESOLVE:
        return found.ended(stage, Cause.SLOW_DNS, words.SLOW_DNS)
    return found.ended(stage or Stage.RESOLVE, Cause.OUT_OF_TIME, words.NO_ANSWER_YET)


def _excused(found: Observation) -> Observation:
    """A broker that was left only a moment to answer in has not been shown to be unreachable."""
    if (last := found.ending) and last.cause in (Cause.SLOW_DNS, Cause.DROPPED, Cause.SILENT):
        found = replace(found, steps=found.steps[:-1])
        return found.ended(last.stage, Cause.OUT_OF_TIME, words.TOO_LITTLE_TIME)
    return found
