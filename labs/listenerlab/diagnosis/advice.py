"""Explains one failed connection, in terms of the settings that the user can change."""

from typing import NamedTuple

from listenerlab.catalogue import observed as words
from listenerlab.catalogue.causes import OF_A_CONNECTION
from listenerlab.catalogue.text import listed, quoted
from listenerlab.diagnosis.observation import Observation
from listenerlab.kafka.client import ClientSettings
from listenerlab.trace import Address, Cause
from listenerlab.trace.ruling import NOBODY_THERE

_OTHER_PROTOCOL = (Cause.WANTS_TLS, Cause.NO_TLS, Cause.NO_SASL, Cause.WANTS_SASL)


class Words(NamedTuple):
    verdict: str
    advice: list[str]


def at_bootstrap(seen: Observation, settings: ClientSettings) -> Words:
    cause, what, remedy = _filled_in(seen, settings)
    advice = [words.CHECK_SPELLING if cause is Cause.UNKNOWN_NAME else remedy]
    if cause is Cause.REFUSED and seen.address.is_loopback:
        advice.append(words.LOCALHOST_IN_A_CONTAINER)
    return Words(words.AT_BOOTSTRAP.format(address=quoted(str(seen.address)), what=what), advice)


def at_broker(seen: Observation, entry: Observation, settings: ClientSettings) -> Words:
    """`entry` is the bootstrap connection that was handed this address."""
    cause, what, remedy = _filled_in(seen, settings)
    verdict = words.AT_BROKER.format(id=seen.broker, address=quoted(str(seen.address)), what=what)
    advice, change = [remedy] if remedy else [], _change(seen, entry)
    if cause in _OTHER_PROTOCOL:
        # The client's settings suit the bootstrap listener, so they are not to blame.
        return Words(verdict, [change, words.SAME_PROTOCOL, words.RESTART])
    if not OF_A_CONNECTION[cause].readvertise:
        return Words(verdict, advice)
    if cause not in NOBODY_THERE:
        return Words(verdict, [change, *advice, words.RESTART])
    if _is_own_machine(seen.address) and not _is_own_machine(entry.reached or entry.address):
        verdict, advice = f"{verdict} {words.OWN_MACHINE}", []
    change = f"{change} {words.OR_ADD}"
    return Words(verdict, [*_other_listeners(entry), change, *advice, words.RESTART])


def _filled_in(seen: Observation, settings: ClientSettings) -> tuple[Cause, str, str]:
    """The cause of a connection's end, and its row of the catalogue with the facts put in."""
    step, is_bootstrap = seen.ending, seen.broker is None
    assert step and step.cause
    sasl = "SASL_" if settings.uses_sasl else ""
    transport = "SSL" if settings.uses_tls else "PLAINTEXT"
    facts = {
        "detail": step.detail,
        "host": quoted(seen.address.host),
        "port": seen.address.port,
        "setting": "bootstrap.servers" if is_bootstrap else "advertised.listeners",
        "restart": words.NEEDS_RESTART if is_bootstrap else "",
        "mechanism": settings.sasl_mechanism,
        "over_tls": words.OVER_TLS if settings.uses_tls and not seen.waived else "",
        "with_tls": f"{sasl}SSL",
        "without_tls": f"{sasl}PLAINTEXT",
        "with_sasl": f"SASL_{transport}",
        "without_sasl": transport,
    }
    row = OF_A_CONNECTION[step.cause]
    return step.cause, row.observed.format_map(facts), row.remedy.format_map(facts)


def _change(seen: Observation, entry: Observation) -> str:
    assert entry.metadata
    prefix = f"{entry.listener_name}://" if entry.listener_name else ""
    written = prefix + quoted(str(seen.address))
    # The bootstrap address is known to work, but only for the broker that answered there.
    answered = entry.identity.id if entry.identity else None
    same = len(entry.metadata.brokers) == 1 if answered is None else answered == seen.broker
    if same and entry.address != seen.address and not entry.address.is_wildcard:
        example = f"{prefix}{entry.address}"
        return words.CHANGE_TO.format(id=seen.broker, entry=written, example=example)
    return words.CHANGE.format(id=seen.broker, entry=written)


def _other_listeners(entry: Observation) -> list[str]:
    """Often nothing is wrong with the broker, and the client has come in by the wrong door."""
    name, identity = entry.listener_name, entry.identity
    if not (identity and name):
        return []
    others = [f"{n}://{a}" for n, a in identity.advertised if n != name]
    advice = words.OTHER_LISTENER if len(others) == 1 else words.OTHER_LISTENERS
    return [advice.format(name=name, id=identity.id, others=listed(others, 4))] if others else []


def _is_own_machine(address: Address) -> bool:
    return address.is_loopback or address.is_wildcard
