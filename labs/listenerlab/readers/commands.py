"""Finds the clients in a command line: Kafka's tools, kcat, flags of any name, and wait loops.

A command is only searched for familiar shapes. Nothing is run.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from listenerlab.deployment import Client, Evidence, Need
from listenerlab.errors import BadInput
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.readers import clients, dialects
from listenerlab.readers.container import Container, Word
from listenerlab.readers.decoding import as_properties
from listenerlab.readers.mentions import ADDRESSES, Entry, bootstrap_in, evidence

_SETTING = re.compile(
    rf"""(?<![^\s"'])(?:(-[\w.-]{{1,200}})(?:=| +)|(-b)|([\w.-]{{1,200}})=)["']?({ADDRESSES})"""
    r"""(?![^\s"')])"""
)
# In a program or a configuration that is written into the command, as for `python -c`.
_INLINE = rf"""(?i)(bootstrap[._-]?servers)["']? *(?:=>|[=:]) *\[?["']({ADDRESSES})["']"""
_PROTOCOL = re.compile(r"""(?i)([\w.-]{0,200}security[._-]?protocol)(?:=| +)["']?(\w+)""")
_CONFIG_FILE = re.compile(
    r"""(?:\s-F|\s-c|-(?:command-|producer\.|consumer\.)?config)[= ]+["']?([^\s"']+)"""
)
_KCAT = re.compile(r"\b(?:kcat|kafkacat)\b")
_KCAT_FILES = ("KCAT_CONFIG", "KAFKACAT_CONFIG")
_KAFKA_TOOL = re.compile(
    r"(?<![\w-])kafka-(?:topics|configs|acls|cluster|console-|consumer-|broker-)"
)
_ONLY_METADATA = re.compile(
    r"\b(?:kcat|kafkacat)\b.*\s-L|broker-api-versions|\brpk\b.*\b(?:info|list)\b"
)
_CONNECTS = re.compile(
    r"\b(?:nc|ncat|netcat|telnet)(?: +-\w+(?: +[0-9]+)?)* +([\w.-]+) +([0-9]{1,5})\b"
    r"|/dev/tcp/([\w.-]+)/([0-9]{1,5})\b"
    r"|(?:wait[\w.-]{0,40}|dockerize)(?: +-\S+(?: +[0-9]+s?)?)* +(?:tcp://)?([\w.-]+):([0-9]{1,5})\b"
)
# What follows these is text, or is dialled from some other place.
_PASSES_ON = re.compile(r"(?:^|\s)(?:echo|printf|sed|grep|curl|wget|ssh|kubectl|helm|docker\S*)\s")
_CARRIES_ON = re.compile(r"\|\|\s*(?!\s|exit [1-9]|false)")


def in_command(command: Word, container: Container) -> Iterator[Client]:
    text = re.sub(r"(?m)^[ \t]*#.*", "", command.text[:50_000]).replace("\\\n", " ")
    if not re.search(r"[:/ ][0-9<]", text):
        return
    for part in re.split(r"[;&|\n]", text):
        if found := _CONNECTS.search(part):
            address = ":".join(filter(None, found.groups()))
            if bootstrap_in(address):
                made = clients.client(address, None, command.origin)
                yield made._replace(evidence=Evidence.FORM, needs=Need.SOCKET)
        if not _PASSES_ON.search(part):
            yield from _in_part(part, command, container)


def in_health_check(command: Word, container: Container) -> Iterator[Client]:
    """A check passes as soon as its one request is answered, by any broker."""
    needs = Need.METADATA if _ONLY_METADATA.search(command.text) else Need.ONE_BROKER
    for each in in_command(command, container):
        yield each._replace(
            origin=command.origin._replace(name="health check"),
            needs=each.needs if each.needs is Need.SOCKET else needs,
            is_health_check=True,
            optional=bool(_CARRIES_ON.search(command.text)),
        )


def _in_part(part: str, command: Word, container: Container) -> Iterator[Client]:
    is_kcat = bool(_KCAT.search(part))
    entries = []
    for match in _SETTING.finditer(part):
        name = match[1] or match[2] or match[3]
        short = name == "-b" and (is_kcat or "kafka-ready" in part)
        key = "bootstrap.servers" if short else name.removeprefix("-D")
        if evidence(key) and "wait" not in key:
            entries.append(Entry(key, match[4], command.origin._replace(name=name)))
    if not entries and "servers" in part.lower():
        inline = re.findall(_INLINE, part)
        entries = [Entry(key, value, command.origin._replace(name=key)) for key, value in inline]
    if not entries:
        return
    protocols = [Entry(k.removeprefix("-D"), v, command.origin) for k, v in _PROTOCOL.findall(part)]
    usual = _tools_protocol(part, container) if is_kcat or _KAFKA_TOOL.search(part) else None
    for each in clients.among([*entries, *protocols], usual):
        if isinstance(each, Client):
            protocol = each.settings.security_protocol
            strict = is_kcat and each.settings.protocol_known
            yield each._replace(schemes=(protocol, protocol.lower(), "")) if strict else each


def _tools_protocol(part: str, container: Container) -> str | None:
    """These tools speak plaintext, unless a file or a variable tells them otherwise."""
    named = [path for path in _CONFIG_FILE.findall(part) if "=" not in path and not path.isdigit()]
    if not named:
        hidden = re.search(r"(?<!\S)[\"']?<?\$", part) or container.first(*_KCAT_FILES).value
        return None if hidden else "PLAINTEXT"
    with suppress(BadInput):
        if settings := dialects.properties(container.mounted(named[0], as_properties)):
            written = settings.get("security.protocol")
            protocol = written.value.upper() if written else "PLAINTEXT"
            return protocol if protocol in PROTOCOLS else None
    return None
