"""Which line of a file a problem is shown at."""

import re
from collections.abc import Mapping
from functools import lru_cache

from listenerlab.fixes.fix import Fix
from listenerlab.kafka import keys
from listenerlab.networks.network import End
from listenerlab.prediction.attempt import Attempt, Leg
from listenerlab.prediction.node import Node
from listenerlab.prediction.world import World
from listenerlab.trace import Cause, Origin


def for_attempt(world: World, tried: Attempt) -> tuple[Node, Origin | None, str]:
    """The node, its entry and the listener that fail a client. Its own address is in no entry."""
    first = next(iter(world.nodes.values()))
    if tried.entry or not tried.failed:
        node = tried.culprit or first
        name = tried.listener or ""
        return node, node.entry_of(name) if tried.culprit else None, name
    leg = tried.failed
    if leg.dial.socket:
        node, listener = world.reached(leg.dial)
        if listener.name in node.broker.entries:
            return node, node.entry_of(listener.name), listener.name
        if leg.last.cause is Cause.CONTROLLER:
            return node, node.broker.origin(keys.LISTENERS), listener.name
        return node, node.broker.origin(keys.MAP, keys.LISTENERS, keys.ADVERTISED), listener.name
    if leg.dial.end is End.REFUSED:
        dialled = world.nodes.get(leg.dial.service or "")
        if dialled and (found := _why_refused(dialled, leg)):
            return dialled, *found
        # On the host, the port is published at another address, or under another number.
        port, nodes = leg.address.port, () if leg.dial.service else world.nodes.values()
        ports = [(node, each) for node in nodes for each in node.service.ports]
        for node, each in sorted(ports, key=lambda pair: port not in pair[1].published):
            if port in each.published or port == each.target:
                return node, each.origin, ""
        return dialled or first, None, ""
    return first, None, ""


def _why_refused(node: Node, leg: Leg) -> tuple[Origin | None, str] | None:
    """The connection got as far as the node, where the port is bound elsewhere or not at all."""
    direct = leg.address.host in {n for each in node.service.networks.values() for n in each.names}
    ports = () if direct else node.service.ports
    mapped = next((each for each in ports if leg.address.port in each.published), None)
    port = mapped.target if mapped else leg.address.port
    if bound := next((each for each in node.listeners if each.port == port), None):
        return node.broker.origin(keys.LISTENERS, *keys.LEGACY), bound.name
    return (mapped.origin, "") if mapped else None


def mended_by(fix: Fix, at: Origin | None) -> Origin | None:
    """The line that a fix corrects, if it leaves the entry `at` alone and so clears it."""
    corrected = [hunk for hunk in fix.hunks if hunk.old]
    if fix.bootstrap or not corrected:  # It adds what is missing.
        return None
    for file, start, old, _ in corrected:
        if at and file == at.file and start < _last_line(at) and at.line <= start + len(old):
            return None
    return Origin(corrected[0].file, corrected[0].start + 1)


def narrowed(at: Origin, subject: str, texts: Mapping[str, str]) -> int:
    """Of an entry's lines, the one that holds `subject`: a listener's name, or some other text."""
    if subject and at.line < _last_line(at):
        lines = _lines(texts[at.file])[at.line - 1 : _last_line(at)]
        if re.search(r"\bname: ", lines[0]) and len(lines) == 2:  # an item of a pod's `env`
            return at.line + 1
        for ending in ("://", ":", r"(?![\w-])"):
            pattern = re.compile(rf"(?i)(?<![\w-]){re.escape(subject)}{ending}")
            for number, line in enumerate(lines, at.line):
                if pattern.search(line):
                    return number
    return at.line


@lru_cache(maxsize=4)  # A large file may have a finding on every service.
def _lines(text: str) -> list[str]:
    return text.split("\n")


def _last_line(at: Origin) -> int:
    return max(at.line, at.last_line - (at.end_column == 0))
