"""Explains one failed connection, in terms of what the user can change without doing harm.

One client cannot know who else uses a listener. So the advice starts on the client's side, goes on
to a new listener, and never changes an address through which brokers may replicate.
"""

from collections.abc import Sequence
from typing import NamedTuple

from listenerlab.catalogue import kubernetes_advice
from listenerlab.catalogue import observed as words
from listenerlab.catalogue.causes import OF_A_CONNECTION
from listenerlab.catalogue.text import listed, quoted
from listenerlab.diagnosis import kubernetes
from listenerlab.diagnosis.kubernetes import Scene
from listenerlab.diagnosis.observation import Observation
from listenerlab.kafka.client import OAUTHBEARER, ClientSettings
from listenerlab.trace import Address, Cause, Stage
from listenerlab.trace.address import ip_version
from listenerlab.trace.ruling import NOBODY_THERE

_OTHER_PROTOCOL = (Cause.WANTS_TLS, Cause.NO_TLS, Cause.NO_SASL, Cause.WANTS_SASL)


class Words(NamedTuple):
    verdict: str
    advice: list[str]


def at_bootstrap(seen: Observation, settings: ClientSettings, scene: Scene) -> Words:
    cause, what, remedy = _filled_in(seen, settings)
    usual = [words.CHECK_SPELLING if cause is Cause.UNKNOWN_NAME else remedy]
    if cause is Cause.REFUSED and seen.address.is_loopback:
        usual.append(words.LOCALHOST_IN_A_CONTAINER)
    advice = [*_on_sni(seen), *(kubernetes.remedies(seen, None, scene) or usual)]
    return Words(words.AT_BOOTSTRAP.format(address=quoted(str(seen.address)), what=what), advice)


def at_broker(
    seen: Observation,
    entry: Observation,
    settings: ClientSettings,
    others: Sequence[Observation],
    scene: Scene,
) -> Words:
    """`entry` is the bootstrap connection that was handed this address, and the `others`."""
    cause, what, remedy = _filled_in(seen, settings)
    verdict = words.AT_BROKER.format(id=seen.broker, address=quoted(str(seen.address)), what=what)
    on_services = kubernetes.remedies(seen, entry, scene)
    first = [*_on_sni(seen), *_on_the_domain(seen, entry), *(on_services or filter(None, [remedy]))]
    if cause in _OTHER_PROTOCOL:
        # The client's settings suit the bootstrap listener, so they are not to blame.
        return Words(verdict, [words.SAME_PROTOCOL.format(id=seen.broker), restart(entry)])
    if not OF_A_CONNECTION[cause].readvertise:
        return Words(verdict, first)
    meeting = (each for each in others if each.address != seen.address)
    if cause is Cause.OTHER_BROKER and any(each.reached == seen.reached for each in meeting):
        return Words(verdict, [words.NAMES_MEET, *first])
    add, present = _add_a_listener(entry, settings), _on_the_present_address(seen, entry)
    if scene.brokers:
        add += f" {kubernetes_advice.SERVICES_FOR_A_LISTENER}"
    if cause not in NOBODY_THERE:
        return Words(verdict, [*first, present, add, restart(entry)])
    if _is_own_machine(seen.address) and not _is_own_machine(entry.reached or entry.address):
        verdict, first = f"{verdict} {words.OWN_MACHINE}", on_services
    alone = kubernetes.without_the_brokers(seen, scene)
    if alone is None:
        alone = [_without_the_brokers(seen.address)]
    if lengthen := kubernetes.on_a_short_name(seen, entry, scene):
        return Words(verdict, [*lengthen, restart(entry), *alone])
    if others and not any(each.ending for each in others):
        # The listener suits this client, and the fault is this one broker's.
        return Words(verdict, [*first, present, add, restart(entry), *alone])
    doors = _other_listeners(entry, settings)
    return Words(verdict, [*doors, *first, add, present, restart(entry), *alone])


def for_a_shared_address(entry: Observation, settings: ClientSettings) -> list[str]:
    if _is_only_for_clients(entry):
        return [words.GIVE_EACH_ITS_OWN.format(name=entry.listener_name), restart(entry)]
    return [_add_a_listener(entry, settings), _keep(entry), restart(entry)]


def restart(entry: Observation) -> str:
    if _is_alone(entry):
        return words.RESTART
    is_short = entry.health and (entry.health.behind or entry.health.too_few)
    return f"{words.UNDO_FIRST} {words.RESTART_IN_TURN}" if is_short else words.RESTART_IN_TURN


def _filled_in(seen: Observation, settings: ClientSettings) -> tuple[Cause, str, str]:
    """The cause of a connection's end, and its row of the catalogue with the facts put in."""
    step, is_bootstrap = seen.ending, seen.broker is None
    assert step and step.cause
    sasl = "SASL_" if settings.uses_sasl else ""
    transport = "SSL" if settings.uses_tls else "PLAINTEXT"
    mechanism = settings.sasl_mechanism
    password = words.CHECK_PASSWORD.format(mechanism=mechanism)
    facts = {
        "detail": step.detail,
        "host": quoted(seen.address.host),
        "port": seen.address.port,
        "other_name": words.OTHER_NAME if is_bootstrap else "",
        "restart": words.NEEDS_RESTART if is_bootstrap else "",
        "mechanism": mechanism,
        "credentials": words.CHECK_TOKEN if mechanism == OAUTHBEARER else password,
        "over_tls": words.OVER_TLS if settings.uses_tls and not seen.waived else "",
        "with_tls": f"{sasl}SSL",
        "without_tls": f"{sasl}PLAINTEXT",
        "with_sasl": f"SASL_{transport}",
        "without_sasl": transport,
    }
    row = OF_A_CONNECTION[step.cause]
    return step.cause, row.observed.format_map(facts), row.remedy.format_map(facts)


def _on_sni(seen: Observation) -> list[str]:
    assert seen.ending
    if (seen.ending.stage, seen.ending.cause) != (Stage.TLS, Cause.HUNG_UP):
        return []
    return [words.ROUTED_BY_NAME.format(host=quoted(seen.address.host))]


def _on_the_domain(seen: Observation, entry: Observation) -> list[str]:
    assert seen.ending
    host, domain = entry.address.host, entry.address.host.partition(".")[2]
    is_beside = "." in domain and seen.address.host.lower().endswith(f".{domain.lower()}")
    is_a_service = kubernetes.is_cluster_name(seen.address.host.lower())
    if seen.ending.cause is not Cause.UNKNOWN_NAME or not is_beside or is_a_service:
        return []
    theirs = quoted(seen.address.host.partition(".")[2])
    return [words.ADD_A_WILDCARD.format(host=host, domain=theirs)]


def _add_a_listener(entry: Observation, settings: ClientSettings) -> str:
    protocol = settings.security_protocol
    if not _is_alone(entry):
        # No example: the bootstrap address may be one that all the brokers share.
        return words.ADD_TO_EACH.format(protocol=protocol)
    host = entry.address.host
    example = "" if entry.address.is_wildcard else words.SUCH_AS.format(host=host)
    return words.ADD_TO_ONE.format(protocol=protocol, example=example)


def _on_the_present_address(seen: Observation, entry: Observation) -> str:
    if not _is_only_for_clients(entry):
        return _keep(entry)
    name = entry.listener_name
    written = f"{name}://{quoted(str(seen.address))}"
    return words.CORRECT_A_MISTAKE.format(entry=written, id=seen.broker, name=name)


def _keep(entry: Observation) -> str:
    if _is_alone(entry):
        return words.KEEP_FOR_OTHERS
    if entry.listener_name and entry.listener_name == entry.inter_broker:
        return words.KEEP_INTER_BROKER.format(name=entry.listener_name)
    return words.KEEP_UNKNOWN


def _without_the_brokers(address: Address) -> str:
    if _is_own_machine(address):
        return words.MAKE_LOOPBACK_WORK
    return words.MAKE_A_ROUTE if ip_version(address.host) else words.MAKE_NAMES_WORK


def _other_listeners(entry: Observation, settings: ClientSettings) -> list[str]:
    """Often nothing is wrong with the broker, and the client has come in by the wrong door."""
    name, identity = entry.listener_name, entry.identity
    if not (identity and name):
        return []
    # A client that has to prove who it is, or to encrypt, is not meant to use the brokers' own.
    closed = (name, entry.inter_broker) if settings.uses_tls or settings.uses_sasl else (name,)
    others = [f"{n}://{a}" for n, a in identity.advertised if n not in closed]
    advice = words.OTHER_LISTENER if len(others) == 1 else words.OTHER_LISTENERS
    return [advice.format(name=name, id=identity.id, others=listed(others, 4))] if others else []


def _is_only_for_clients(entry: Observation) -> bool:
    """Whether the broker has said that its peers use another listener than this client's."""
    name, theirs = entry.listener_name, entry.inter_broker
    return bool(name and theirs and name != theirs)


def _is_alone(entry: Observation) -> bool:
    assert entry.metadata
    replicas = {node for partition in entry.metadata.partitions for node in partition.replicas}
    return len(replicas | {broker.id for broker in entry.metadata.brokers}) == 1


def _is_own_machine(address: Address) -> bool:
    return address.is_loopback or address.is_wildcard
