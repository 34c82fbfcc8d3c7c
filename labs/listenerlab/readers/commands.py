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
from listenerlab.trace import Address

_SETTING = re.compile(
    rf"""(?<![^\s"'])(?:(-[\w.-]{{1,200}})(?:=| +)|(-b)|([\w.-]{{1,200}})=)["']?"""
    rf"""({ADDRESSES}|kafka://[^\s"']+)(?![^\s"')])"""
)
# In a program or a configuration that is written into the command, as for `python -c`.
_INLINE = rf"""(?i)(bootstrap[._-]?servers)["']? *(?:=>|[=:]) *\[?["']({ADDRESSES})["']"""
_ARGUMENT = re.compile(rf"""(?<!\S)["']?({ADDRESSES})["']?(?!\S)""")
# An address among the arguments of these is not a Kafka client's.
_NO_CLIENT = re.compile(
    r"(?i)wait|ready|health|check|proxy|forward|tunnel|socat|ngrok|listen|serve|\b(nc|ncat|lsof|ss"
    r"|nmap|openssl|test|for|case|log|cat|podman|compose)\b|\["
)
_HOST_ALONE = re.compile(r"(?<=\s-b )[a-zA-Z][\w.-]*(?!\S)")
_VARIABLE = re.compile(r"(?<!<)\$(?:\{(\w+)\}|(\w+))")
_POSTED_TO = re.compile(r"""(?<![^\s"'])(?:https?://)?([\w.-]+):([0-9]{1,5})/connectors\b""")
_JSON_PAIR = re.compile(r"""([\w.]{1,200})\\?"\s*:\s*\\?"([^"\\]*)""")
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
    r"|/dev/tcp/([\w.-]+)/([0-9]{1,5})\b|s_client\b.{0,200}-connect +([\w.-]+):([0-9]{1,5})\b"
    r"|(?:wait[\w.-]{0,40}|dockerize)(?: +-\S+(?: +[0-9]+s?)?)* +(?:tcp://)?([\w.-]+):([0-9]{1,5})\b"
)
# What follows these is text, or is dialled from some other place.
_PASSES_ON = re.compile(
    r"(?:^|\s)(?:echo|printf|sed|grep|curl|wget|ssh|openssl|kubectl|helm|docker\S*)\s"
)
_CARRIES_ON = re.compile(r"\|\|\s*(?!\s|exit [1-9]|false)")


def in_command(command: Word, container: Container) -> Iterator[Client]:
    text = re.sub(r"(?m)^[ \t]*#.*", "", command.text[:50_000]).replace("\\\n", " ")
    if "$" in text:
        text = _VARIABLE.sub(lambda match: _part_of_an_address(match, container), text)
    if not re.search(r"[:/ ][0-9<]| -b ", text):
        return
    if "/connectors" in text:
        yield from _connectors(text, command)
    for part in re.split(r"[;&|\n]", text):
        if found := _CONNECTS.search(part):
            address = ":".join(filter(None, found.groups()))
            if bootstrap_in(address):
                made = clients.client(address, None, command.origin)
                yield made._replace(evidence=Evidence.FORM, needs=Need.SOCKET)
        if not _PASSES_ON.search(part):
            yield from _in_part(part, command, container)


def _part_of_an_address(variable: re.Match[str], container: Container) -> str:
    """A variable that holds a whole address is found as a client by itself."""
    value = container.value(variable[1] or variable[2])
    return value if re.fullmatch(r"[\w.-]{1,253}", value) else variable[0]


def _connectors(text: str, command: Word) -> Iterator[Client]:
    """Those that are sent to Kafka Connect, which is then the one to dial."""
    workers = set(_POSTED_TO.findall(text))
    entries = [Entry(k, v, command.origin._replace(name=k)) for k, v in _JSON_PAIR.findall(text)]
    for host, port in workers if len(workers) == 1 else ():
        for each in clients.among(entries):
            if isinstance(each, Client) and each.evidence is Evidence.NAME:
                yield each._replace(posted_to=Address(host, int(port)))


def as_arguments(command: Word) -> Iterator[Client]:
    """Addresses that a program is given with no flag, as in `./consumer kafka:9092 orders`."""
    for part in re.split(r"[;&|\n]", command.text[:50_000]):
        if ":" in part and not (_PASSES_ON.search(part) or _NO_CLIENT.search(part)):
            for match in _ARGUMENT.finditer(part):
                flagged = re.search(r"(?<!\S)-\S* +$", part[: match.start()][-300:])
                if not flagged and bootstrap_in(match[1]):
                    made = clients.client(match[1], None, command.origin._replace(name="argument"))
                    yield made._replace(evidence=Evidence.FORM)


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
    for match in _SETTING.finditer(_HOST_ALONE.sub(r"\g<0>:9092", part) if is_kcat else part):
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
            if re.search(r"\b(?:until|while)\s", part) and _ONLY_METADATA.search(part):
                each = each._replace(needs=Need.METADATA)  # It only waits for the broker.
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
