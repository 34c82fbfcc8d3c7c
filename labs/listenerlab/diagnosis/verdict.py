"""The verdict and the advice for the judge's ruling on what was observed."""

from collections.abc import Sequence

from listenerlab.catalogue import observed as words
from listenerlab.catalogue.causes import OF_AN_ATTEMPT
from listenerlab.catalogue.text import brokers_named, listed, quoted
from listenerlab.diagnosis.advice import Words, at_bootstrap, at_broker
from listenerlab.diagnosis.observation import Observation
from listenerlab.kafka.client import ClientSettings
from listenerlab.trace import Address, Cause, Ruling, Step


def worded(ruling: Ruling, seen: Sequence[Observation], settings: ClientSettings) -> Words:
    """`seen` holds the bootstrap connections, and then one for each advertised broker."""
    brokers = [each for each in seen if each.broker is not None]
    entry = next((each for each in seen if each.metadata), None)
    if ruling.cause is None:
        return _all_well(brokers)
    if entry and ruling.cause in OF_AN_ATTEMPT:
        return _about_the_cluster(ruling.cause, ruling.steps, entry)
    (step,) = ruling.steps
    blamed = next(each for each in seen if each.ending is step)
    if not entry:
        return at_bootstrap(blamed, settings)
    verdict, advice = at_broker(blamed, entry, settings)
    alike = [b.broker for b in brokers if b is not blamed and b.ending and b.ending.ok is step.ok]
    if alike:
        too = words.UNCHECKED_TOO if step.ok is None else words.FAILED_TOO
        verdict += " " + too.format(brokers=brokers_named(alike).capitalize())
    return Words(verdict, advice)


def _about_the_cluster(cause: Cause, steps: Sequence[Step], entry: Observation) -> Words:
    if cause is Cause.TWO_CLUSTERS:
        facts = {"addresses": listed([str(step.address) for step in steps])}
    elif cause is Cause.SHARED_ADDRESS:
        brokers = brokers_named(step.broker for step in steps)
        facts = {"address": quoted(str(_shared(steps))), "brokers": brokers}
    else:
        listener = words.UNNAMED_LISTENER.format(address=entry.address)
        if entry.listener_name:
            listener = words.NAMED_LISTENER.format(name=entry.listener_name)
        brokers = brokers_named(entry.left_out) if entry.left_out else words.A_LEADER
        facts = {"listener": listener, "brokers": brokers}
    row = OF_AN_ATTEMPT[cause]
    restart = [words.RESTART] if row.readvertise else []
    return Words(row.observed.format_map(facts), [row.remedy.format_map(facts), *restart])


def _shared(steps: Sequence[Step]) -> Address:
    """The address that all advertise, or else the IP address to which all their names lead."""
    told = {Address(step.address.host.lower(), step.address.port) for step in steps}
    reached = (step.reached for step in reversed(steps) if step.reached and len(told) > 1)
    return next(reached, min(told))


def _all_well(brokers: Sequence[Observation]) -> Words:
    verdict = words.ALL_WELL.format(count=len(brokers))
    if len(brokers) == 1:
        verdict = words.ONE_WELL.format(id=brokers[0].broker)
    if unverified := [b.broker for b in brokers if not (b.identity and b.identity.confirmed)]:
        verdict += " " + words.UNVERIFIED.format(brokers=brokers_named(unverified))
    denied = any(b.identity and b.identity.denied for b in brokers)
    return Words(verdict, [words.TO_VERIFY] if denied else [])
