"""The verdict and the advice for the judge's ruling on what was observed."""

from collections.abc import Sequence

from listenerlab.catalogue import observed as words
from listenerlab.catalogue.causes import OF_AN_ATTEMPT
from listenerlab.catalogue.text import brokers_named, listed, quoted
from listenerlab.diagnosis.advice import (
    Words,
    at_bootstrap,
    at_broker,
    for_a_shared_address,
    restart,
)
from listenerlab.diagnosis.kubernetes import Scene, on_sharing
from listenerlab.diagnosis.observation import Observation
from listenerlab.kafka.client import ClientSettings
from listenerlab.trace import Address, Cause, Ruling, Step


def worded(
    ruling: Ruling,
    seen: Sequence[Observation],
    settings: ClientSettings,
    group: str | None,
    scene: Scene,
) -> Words:
    """`seen` holds the bootstrap connections, and then one for each advertised broker."""
    entry = next((each for each in seen if each.metadata), None)
    if not entry:
        return at_bootstrap(_blamed(ruling, seen), settings, scene)
    brokers, group = [each for each in seen if each.broker is not None], quoted(group or "")
    if ruling.cause is None:
        verdict, advice = _all_well(brokers, entry)
    elif ruling.cause is Cause.SHARED_ADDRESS:
        verdict, advice = _on_sharing(ruling.steps, entry, settings, scene)
    elif ruling.cause in OF_AN_ATTEMPT:
        verdict, advice = _about_the_cluster(ruling.cause, ruling.steps, entry, group)
    else:
        verdict, advice = _about_a_broker(_blamed(ruling, seen), brokers, entry, settings, scene)
    if entry.coordinator is not None:
        verdict += " " + words.COORDINATOR.format(id=entry.coordinator, group=group)
    return Words(verdict, advice)


def _blamed(ruling: Ruling, seen: Sequence[Observation]) -> Observation:
    (step,) = ruling.steps
    return next(each for each in seen if each.ending is step)


def _about_a_broker(
    blamed: Observation,
    brokers: Sequence[Observation],
    entry: Observation,
    settings: ClientSettings,
    scene: Scene,
) -> Words:
    assert blamed.ending
    ok, others = blamed.ending.ok, [each for each in brokers if each.broker != blamed.broker]
    verdict, advice = at_broker(blamed, entry, settings, others, scene)
    if alike := [each.broker for each in others if each.ending and each.ending.ok is ok]:
        too = words.UNCHECKED_TOO if ok is None else words.FAILED_TOO
        verdict += " " + too.format(brokers=brokers_named(alike).capitalize())
    return Words(verdict, advice)


def _about_the_cluster(
    cause: Cause, steps: Sequence[Step], entry: Observation, group: str
) -> Words:
    facts = {"group": group, "detail": steps[0].detail}
    if cause is Cause.TWO_CLUSTERS:
        facts["addresses"] = listed([str(step.address) for step in steps])
    elif cause is Cause.OUT_OF_SYNC:
        assert entry.health
        facts["brokers"] = brokers_named(entry.health.deserted)
        facts["listener"] = words.INTER_BROKER.format(name=entry.inter_broker or "").strip()
    else:
        facts["listener"] = words.UNNAMED_LISTENER.format(address=entry.address)
        if entry.listener_name:
            facts["listener"] = words.NAMED_LISTENER.format(name=entry.listener_name)
        facts["brokers"] = brokers_named(entry.left_out) if entry.left_out else words.A_LEADER
    row = OF_AN_ATTEMPT[cause]
    then = [restart(entry)] if row.readvertise else []
    return Words(row.observed.format_map(facts), [row.remedy.format_map(facts), *then])


def _on_sharing(
    steps: Sequence[Step], entry: Observation, settings: ClientSettings, scene: Scene
) -> Words:
    """All advertise one address, or else all their names lead to one IP address."""
    told = {Address(step.address.host.lower(), step.address.port) for step in steps}
    reached = (step.reached for step in reversed(steps) if step.reached and len(told) > 1)
    row = OF_AN_ATTEMPT[Cause.SHARED_ADDRESS]
    verdict = row.observed.format(
        address=quoted(str(next(reached, min(told)))),
        brokers=brokers_named(step.broker for step in steps),
    )
    advice = [words.NAMES_MEET] if len(told) > 1 else for_a_shared_address(entry, settings)
    return Words(verdict, [on_sharing(min(told), scene) if scene.brokers else row.remedy, *advice])


def _all_well(brokers: Sequence[Observation], entry: Observation) -> Words:
    ids = {each.broker for each in brokers}
    verdict = words.ALL_WELL.format(count=len(ids))
    if len(ids) == 1:
        verdict = words.ONE_WELL.format(id=brokers[0].broker)
    if unverified := [b.broker for b in brokers if not (b.identity and b.identity.confirmed)]:
        verdict += " " + words.UNVERIFIED.format(brokers=brokers_named(unverified))
    if entry.health and entry.health.cause:
        verdict += " " + words.BUT_PARTITIONS.format(detail=entry.health.summary)
    denied = any(b.identity and b.identity.denied for b in brokers)
    return Words(verdict, [words.TO_VERIFY] if denied else [])
