"""A tcpdump capture, read as Kafka: who asked what, and where the advertised address sits."""

import io
import math
import socket
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import dpkt

from listenerlab.errors import BadInput
from listenerlab.kafka.codec import Decoder
from listenerlab.kafka.messages import METADATA, RESPONSE_HEADER
from listenerlab.trace import Address
from listenerlab.views import notebook

_NAMES = {0: "Produce", 1: "Fetch", 2: "ListOffsets", 3: "Metadata", 18: "ApiVersions"}
_MARKS = {
    "host": "background:rgba(255,193,7,.4);font-weight:700",
    "port": "background:rgba(33,150,243,.3);text-decoration:underline;font-weight:700",
}
_ROW = 16


@dataclass(frozen=True)
class Field:
    """The bytes from `start` to `end` hold a broker's `kind`, "host" or "port"."""

    broker: int
    kind: str
    start: int
    end: int
    value: str


@dataclass(frozen=True, repr=False)
class MetadataBytes:
    """One Metadata response as it crossed the wire, with the advertised addresses found in it."""

    frame: bytes
    fields: tuple[Field, ...]

    @property
    def advertised(self) -> list[str]:
        hosts, ports = self.fields[::2], self.fields[1::2]
        return sorted(f"{host.value}:{port.value}" for host, port in zip(hosts, ports, strict=True))

    def _legend(self, field: Field) -> str:
        raw = self.frame[field.start : field.end].hex(" ")
        return f"broker {field.broker} {field.kind}: {raw} = {field.value}"

    def __repr__(self) -> str:
        return "\n".join(map(self._legend, self.fields))

    def _marked(self, offset: int, shown: str) -> str:
        kind = next((f.kind for f in self.fields if f.start <= offset < f.end), None)
        return f'<span style="{_MARKS[kind]}">{escape(shown)}</span>' if kind else escape(shown)

    def _repr_html_(self) -> str:
        rows = []
        for start in range(0, len(self.frame), _ROW):
            row = list(enumerate(self.frame[start : start + _ROW], start))
            digits = " ".join(self._marked(at, f"{byte:02x}") for at, byte in row)
            letters = "".join(self._marked(at, chr(b) if 32 < b < 127 else ".") for at, b in row)
            rows.append(f"{start:04x}  {digits}{'   ' * (_ROW - len(row))}  {letters}")
        rows += ["", *(self._marked(field.start, self._legend(field)) for field in self.fields)]
        title = f"A Metadata response of {len(self.frame)} bytes"
        return notebook.card(title, notebook.marked_up("\n".join(rows), wrap=False))


@dataclass(frozen=True)
class Conversation:
    """One TCP connection: each side's bytes, cut into Kafka's frames."""

    server: Address
    sent: tuple[bytes, ...]
    received: tuple[bytes, ...]

    @property
    def requests(self) -> list[str]:
        keys = (int.from_bytes(frame[4:6]) for frame in self.sent)
        return [_NAMES.get(key, f"API {key}") for key in keys]


class Capture:
    """The plaintext Kafka connections in a file that `tcpdump -w` wrote on one interface."""

    def __init__(self, pcap: bytes) -> None:
        try:
            self.conversations = tuple(_conversations(pcap))
        except (ValueError, dpkt.Error) as error:
            raise BadInput(
                "That is not a whole capture file.", "Stop tcpdump before you read what it wrote."
            ) from error

    def __repr__(self) -> str:
        lines = (f"to {c.server}: {', '.join(c.requests)}" for c in self.conversations)
        return "\n".join(f"connection {n} {line}" for n, line in enumerate(lines, 1))

    def _repr_html_(self) -> str:
        return notebook.card("The requests on each connection", notebook.pre(repr(self)))

    def metadata(self) -> MetadataBytes:
        """The first Metadata response."""
        for conversation in self.conversations:
            # A response repeats the correlation id of its request, and says nothing of its type.
            responses = {frame[4:8]: frame for frame in conversation.received}
            for request in conversation.sent:
                key, version = struct.unpack_from(">hh", request, 4)
                if key == METADATA.key and (frame := responses.get(request[8:12])):
                    try:
                        return MetadataBytes(frame, tuple(_fields(frame, version)))
                    except ValueError as error:
                        raise BadInput(
                            "The capture's Metadata response is garbled.",
                            "Capture it again, with whole packets (tcpdump -s 0).",
                        ) from error
        raise BadInput(
            "The capture holds no Metadata response.",
            "Start tcpdump before the client, on a plaintext listener.",
        )


def _conversations(pcap: bytes) -> Iterator[Conversation]:
    opened: dict[tuple[Address, Address], None] = {}
    segments: dict[tuple[Address, Address], dict[int, bytes]] = defaultdict(dict)
    for _, packet in dpkt.pcap.Reader(io.BytesIO(pcap)):
        ip = dpkt.ethernet.Ethernet(packet).data
        if isinstance(tcp := getattr(ip, "data", None), dpkt.tcp.TCP):
            family = socket.AF_INET if len(ip.src) == 4 else socket.AF_INET6
            source = Address(socket.inet_ntop(family, ip.src), tcp.sport)
            target = Address(socket.inet_ntop(family, ip.dst), tcp.dport)
            if tcp.flags & (dpkt.tcp.TH_SYN | dpkt.tcp.TH_ACK) == dpkt.tcp.TH_SYN:
                opened[source, target] = None
            if tcp.data:  # Keyed by sequence number, so that a repeated segment counts once.
                segments[source, target][tcp.seq] = tcp.data
    for client, server in opened:
        sent, received = (
            b"".join(segments[k].values()) for k in ((client, server), (server, client))
        )
        if sent:
            yield Conversation(server, tuple(_frames(sent)), tuple(_frames(received)))


def _frames(stream: bytes) -> Iterator[bytes]:
    while 8 <= (end := 4 + int.from_bytes(stream[:4])) <= len(stream):
        yield stream[:end]
        stream = stream[end:]


def _fields(frame: bytes, version: int) -> Iterator[Field]:
    """Where each broker's host and port lie."""
    decoder = Decoder(frame, version, METADATA.is_flexible(version), math.inf, locate=True)
    decoder.read("int32")  # the size
    decoder.read(RESPONSE_HEADER)
    for field in METADATA.response:  # A broker that is newer than the table differs only later on.
        value = decoder.read(field.kind) if field.since <= version else None
        if field.name == "brokers":
            break
    for broker in value or ():
        end = broker.ends["host"]
        yield Field(broker.node_id, "host", end - len(broker.host.encode()), end, broker.host)
        yield Field(broker.node_id, "port", end, broker.ends["port"], str(broker.port))
