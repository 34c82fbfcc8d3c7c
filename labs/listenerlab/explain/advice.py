"""The words for one finding: what happened, why, what to do, and how to confirm it."""

import shlex

from listenerlab.catalogue import reported as words
from listenerlab.catalogue.log_lines import SIGNS
from listenerlab.catalogue.log_lines.signs import Side
from listenerlab.explain import addresses
from listenerlab.explain.finding import Finding
from listenerlab.trace import Address, Cause
from listenerlab.trace.ruling import NOBODY_THERE

_NEED_NO_SETTINGS = NOBODY_THERE | {Cause.NOT_KAFKA, Cause.CONTROLLER, Cause.WANTS_TLS}
_NEED_NO_SETTINGS |= {Cause.WANTS_SASL, Cause.ZOOKEEPER, Cause.OTHER_BROKER, Cause.LEFT_OUT}


def spelt(address: Address) -> str:
    return str(address) if address.port else address.host


def verdict(finding: Finding) -> str:
    address = finding.address and spelt(finding.address)
    to = words.TO.format(address=address) if address else ""
    at = words.AT.format(address=address) if address else ""
    broker = words.A_BROKER if finding.node is None else words.BROKER.format(node=finding.node)
    if Cause.WONT_START in finding.symptom.causes:
        subject = words.STARTING
    elif finding.symptom.causes == (Cause.LEFT_OUT,):
        subject = words.ADVERTISED.format(broker=words.A_LEADER, at="")
    elif finding.side is Side.INCOMING:
        subject = words.INCOMING.format(at=at)
    elif finding.side is Side.BOOTSTRAP:
        subject = words.BOOTSTRAP.format(to=to)
    elif finding.side is None:
        subject = words.EITHER.format(to=to)
    elif finding.last.from_a_broker:
        subject = words.BETWEEN_BROKERS.format(broker=broker, at=at)
    else:
        at = words.AT_ADVERTISED.format(address=address) if address else ""
        subject = words.ADVERTISED.format(broker=broker, at=at)
    return f"{subject} {finding.symptom.seen}."


def meaning(finding: Finding, cause: Cause, side: Side) -> str:
    address = finding.address
    if rule := finding.evidence[0].rule:
        return rule.when
    if cause is Cause.NOT_KAFKA and side is Side.INCOMING:
        return words.SENT_HTTP
    if cause not in NOBODY_THERE - {Cause.HUNG_UP, Cause.SILENT}:
        return words.CAUSES[cause].meaning
    if finding.last.from_a_broker and not (address and address.is_loopback):
        return words.PEER_IS_DOWN
    if finding.went_down:
        return words.WENT_DOWN
    if finding.had_worked:
        return words.DOWN_OR_ANOTHER
    if address and cause is Cause.REFUSED and (loopback := finding.resolved_to):
        return words.RESOLVES_TO_LOOPBACK.format(host=address.host, loopback=loopback.host)
    if side is not Side.ADVERTISED:
        is_local = address and address.is_loopback and cause is Cause.REFUSED
        return (
            words.OWN_MACHINE.format(host=address.host)
            if address and is_local
            else words.CAUSES[cause].meaning
        )
    if address and address.is_loopback:
        return words.ADVERTISES_LOOPBACK.format(host=address.host)
    if address and address.is_wildcard:
        return words.ADVERTISES_WILDCARD.format(host=address.host)
    if cause is Cause.UNKNOWN_NAME and addresses.is_in_kubernetes(address):
        return words.ADVERTISES_CLUSTER_NAME
    if cause is Cause.UNKNOWN_NAME and addresses.is_short_pod_name(address):
        return words.ADVERTISES_SHORT_NAME
    if cause is Cause.UNKNOWN_NAME:
        is_id = address and addresses.is_container_id(address)
        return words.ADVERTISES_CONTAINER_ID if is_id else words.ADVERTISES_OWN_NAME
    return words.ADVERTISES_CLOSED if cause is Cause.REFUSED else words.CAUSES[cause].meaning


def remedies(finding: Finding, cause: Cause, side: Side) -> list[str]:
    """None of them changes a listener that others may be using."""
    address, rule = finding.address, finding.evidence[0].rule
    is_local = bool(address and address.is_loopback)
    if rule:
        return [rule.remedy]
    if cause is Cause.NOT_KAFKA and side is Side.INCOMING:
        return [words.FIND_THE_SENDER]
    if in_kubernetes := _in_kubernetes(finding, cause, side):
        return in_kubernetes
    if cause not in NOBODY_THERE:
        return [words.CAUSES[cause].remedy]
    if finding.last.from_a_broker:
        return [words.CHECK_THE_PEER]
    if finding.went_down:
        return [words.CHECK_THE_BROKER]
    if address and cause is Cause.REFUSED and finding.resolved_to:
        found = [words.CHECK_THE_HOSTS_ENTRY.format(host=address.host)]
    elif side is Side.ADVERTISED:
        found = [
            words.ADD_A_LISTENER,
            words.SAME_MACHINE if is_local else words.ON_THE_CLIENTS_SIDE,
        ]
    else:
        found = [words.CAUSES[cause].remedy, *([words.IN_A_CONTAINER] if is_local else [])]
    if all(clue.on_ipv6_loopback for clue in finding.evidence):
        found.insert(0, words.TRY_IPV4)
    if side is Side.ADVERTISED and (name := _possible_alias(finding)):
        found.append(words.UNLESS_A_HOSTS_ENTRY.format(host=name.host))
    return found


def _in_kubernetes(finding: Finding, cause: Cause, side: Side) -> list[str]:
    """The remedies that speak of Services, if the address and the cause call for any."""
    is_short = addresses.is_short_pod_name(finding.address)
    if finding.went_down or not (is_short or addresses.is_in_kubernetes(finding.address)):
        return []
    if cause is Cause.OTHER_BROKER:
        return [words.A_SERVICE_FOR_EACH]
    first = [words.CHECK_THE_PEER] if finding.last.from_a_broker else []
    if cause in (Cause.REFUSED, Cause.NO_ROUTE, Cause.DROPPED):
        return [*first, words.CHECK_THE_SERVICE]
    if cause is not Cause.UNKNOWN_NAME:
        return []
    if first or finding.had_worked:
        return [*first, words.CHECK_THE_PODS_NAME]
    if side is not Side.ADVERTISED:
        return [words.CHECK_THE_SERVICES_NAME]
    found = [words.FROM_OUTSIDE_THE_CLUSTER, words.CHECK_THE_PODS_NAME]
    return [words.ADVERTISE_THE_FULL_NAME, *found] if is_short else found


def _possible_alias(finding: Finding) -> Address | None:
    """A bootstrap name, if only the belief that it is not a loopback address placed the failure."""
    if any(c.address or c.node is not None or SIGNS[c.sign][1].side for c in finding.clues):
        return None
    names = (name for name in finding.bootstrap if addresses.is_alias(name, finding.address))
    return next(names, None)


def would_decide(finding: Finding) -> list[str]:
    causes, found = finding.symptom.causes, []
    if finding.side is Side.INCOMING:
        return [words.GIVE_CLIENTS_LOG, words.RUN_DOCTOR]
    if finding.side is None and finding.address and not finding.bootstrap:
        found.append(words.GIVE_BOOTSTRAP)
    if finding.symptom.summary:
        found += [words.GIVE_EARLIER_LINES, words.LOG_MORE.get(finding.last.program, "")]
    elif Cause.WANTS_SASL in causes or Cause.NO_TLS in causes:
        found.append(words.GIVE_BROKERS_LOG)
    return [*filter(None, found), words.RUN_DOCTOR]


def confirmation(bootstrap: tuple[Address, ...], finding: Finding | None = None) -> tuple[str, str]:
    """A command, and how to run it."""
    if finding and Cause.WONT_START in finding.symptom.causes:
        return shlex.join(["listenerlab", "check", words.BROKERS_FILE]), words.ON_THE_BROKERS_FILE
    own = finding and finding.address
    if finding and own and own.port and not addresses.among(own, bootstrap):
        is_direct = finding.side is Side.BOOTSTRAP or finding.last.from_a_broker
        bootstrap = (own,) if is_direct or (finding.side is None and not bootstrap) else bootstrap
    command = ["listenerlab", "doctor", ",".join(map(str, bootstrap)) or words.SOME_BOOTSTRAP]
    named = (finding.address if finding else None, *bootstrap)
    is_pods = any(addresses.is_in_kubernetes(a) or addresses.is_short_pod_name(a) for a in named)
    where = words.WHERE_TO_RUN_IN_KUBERNETES if is_pods else words.WHERE_TO_RUN
    notes = [where, *([] if bootstrap else [words.WITH_THE_BOOTSTRAP])]
    if finding and _needs_settings(finding):
        command += ["-F", words.CLIENTS_FILE]
        notes.append(words.WITH_THE_FILE)
    if finding and (group := next((clue.group for clue in finding.clues if clue.group), "")):
        command.append(f"--group={group}")
    return shlex.join(command), " ".join(notes)


def _needs_settings(finding: Finding) -> bool:
    if finding.protocol:
        return finding.protocol != "PLAINTEXT"
    return finding.symptom.causes[0] not in _NEED_NO_SETTINGS
