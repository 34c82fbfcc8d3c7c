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
from listenerlab.probe import group as groups
from listenerlab.probe import tls
from listenerlab.probe.cluster import with_details
from listenerlab.probe.dialler import HERE, Dialler
from listenerlab.probe.visit import Terms, Visit
from listenerlab.probe.wire import Wire
from listenerlab.trace import Address, AdvertisedBroker, Cause, Stage, Trace

# Half of the 256 descriptors that macOS gives a process.
_MAX_CONNECTIONS = 128
_MAX_TIMEOUT = 3600
_LONGEST_GROUP = 1000


def probe(
    bootstrap: str,
    settings: Mapping[str, str] | None = None,
    *,
    timeout: float = 5.0,
    place: str = "here",
    group: str | None = None,
    dialler: Dialler | Callable[[], Dialler] = HERE,
) -> Trace:
    """Connect as a client would, and report how far that gets and why.

    `bootstrap` is a `bootstrap.servers` value. `settings` are client settings in librdkafka's or
    Java's spelling, such as `{"security.protocol": "SSL", "ssl.ca.location": "ca.pem"}`. All the
    connections together get `timeout` seconds. `place` names where the client stands, and a
    `dialler` lends the probe that place's network. A function that gives one is called only once
    the arguments have proved usable. With a `group`, its coordinator is tried too.

    A failure to connect is returned as a Trace. Only unusable arguments raise, with BadInput.
    """
    if not 0 < timeout <= _MAX_TIMEOUT:
        raise BadInput(
            f"The timeout cannot be {timeout:g}.",
            f"Give seconds, above 0 and up to {_MAX_TIMEOUT}.",
        )
    if group is not None and not 0 < len(group) <= _LONGEST_GROUP:
        raise BadInput(
            f"The group's name is empty, or longer than {_LONGEST_GROUP} characters.",
            "Give the consumer's group.id.",
        )
    addresses = parse_bootstrap(bootstrap)
    parsed = ClientSettings.parse(settings or {})
    contexts = tls.contexts(parsed) if parsed.uses_tls else None
    dialler = dialler() if callable(dialler) else dialler
    end = monotonic() + timeout
    # Sockets give up a little early, so that each can say what it was waiting for.
    deadline, token = end - min(0.1, timeout / 10), None
    if parsed.has_bearer:
        from listenerlab.probe.oauth import Bearer  # Only OAuth pays for loading HTTP.

        token = Bearer(parsed, dialler, deadline).token
    terms = Terms(parsed, contexts, deadline, dialler, token, group)
    seen = _observe(terms, addresses, end, patience=min(1.0, timeout / 4))
    rootless = False
    if contexts and parsed.verify_chain and any(each.metadata for each in seen):
        from listenerlab.probe.stores import lacks_a_root  # Only TLS pays for loading it.

        rootless = lacks_a_root(parsed)
    return diagnose(place, bootstrap, parsed, seen, rootless=rootless, group=group)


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

        wire = visits[chosen].wire
        assert wire
        bootstraps[chosen], brokers = _follow(terms, bootstraps[chosen], wire, end, patience)
        return bootstraps + brokers
    finally:
        for visit, future in zip(visits, futures, strict=True):
            future.add_done_callback(lambda _, visit=visit: visit.close())  # type: ignore[misc]


def _follow(
    terms: Terms, entry: Observation, wire: Wire, end: float, patience: float
) -> tuple[Observation, list[Observation]]:
    """Dial every address that the bootstrap broker hands out, and meanwhile ask it for more."""
    assert entry.metadata
    listed, cluster = entry.metadata.brokers, entry.metadata.cluster_id

    def dial(brokers: Sequence[AdvertisedBroker]) -> Callable[[], list[Observation]]:
        hurried = end - monotonic() < patience
        checks = [Visit(terms, broker.address, broker.id) for broker in brokers]
        checking = _start(checks, lambda visit: visit.check(cluster))

        def results() -> list[Observation]:
            wait(checking, end - monotonic())
            return [_excused(each) if hurried else each for each in map(_collect, checks, checking)]

        return results

    results = dial(listed)
    entry = with_details(entry, wire)
    if not terms.group:
        return entry, results()
    # A broker that is silent uses all the time up, so wait for the brokers only if need be.
    if not (groups.may_ask(entry) or groups.may_ask(entry, results())):
        return groups.unasked(entry, results()), results()
    entry, coordinator = groups.ask(entry, wire, terms.group)
    # A proxy may rewrite the addresses in the metadata, and miss this one.
    elsewhere = dial([coordinator] if coordinator and coordinator not in listed else [])
    return entry, results() + elsewhere()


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
    if stage is Stage.COORDINATOR:  # The broker itself has been checked by then.
        return visit.seen
    if stage is Stage.RESOLVE:
        return found.ended(stage, Cause.SLOW_DNS, words.SLOW_DNS)
    return found.ended(stage or Stage.RESOLVE, Cause.OUT_OF_TIME, words.NO_ANSWER_YET)


def _excused(found: Observation) -> Observation:
    """A broker that was left only a moment to answer in has not been shown to be unreachable."""
    if (last := found.ending) and last.cause in (Cause.SLOW_DNS, Cause.DROPPED, Cause.SILENT):
        found = replace(found, steps=found.steps[:-1])
        return found.ended(last.stage, Cause.OUT_OF_TIME, words.TOO_LITTLE_TIME)
    return found
