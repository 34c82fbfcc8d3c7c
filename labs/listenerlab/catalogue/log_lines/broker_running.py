"""What a running broker logs. Each run here is the client that provokes the line."""

from listenerlab.catalogue.log_lines import chapters
from listenerlab.catalogue.log_lines.records import LogLine, Section
from listenerlab.trace import Cause

_LINES = (
    LogLine(
        text="Invalid receive (size = … larger than 104857600)",
        fix="Find the client, whose address is on the line before, and send it to the right port. "
        "Do not raise `socket.request.max.bytes`.",
        explanation="Something that is not plaintext Kafka reached a plaintext listener, and its "
        "first four bytes were read as a length. 369296129 and numbers near it are TLS; 1195725856 "
        "is the `GET ` of HTTP.",
        chapter=chapters.SSL,
        runs=("java tls to plaintext",),
        causes=(Cause.NO_TLS,),
    ),
    LogLine(
        text="Failed authentication with … (SSL handshake failed)",
        fix="Read the error on the client at that address, which says more.",
        explanation="The client spoke plaintext to a TLS listener, or one side rejected the "
        "other's certificate.",
        chapter=chapters.SSL,
        runs=("java unknown ca",),
        causes=(Cause.UNTRUSTED,),
    ),
    LogLine(
        text="Unexpected Kafka request of type METADATA during SASL handshake.",
        fix="On the client, set `security.protocol` to `SASL_SSL` or `SASL_PLAINTEXT`.",
        explanation="A client that is not set up for SASL reached a listener that requires it.",
        chapter=chapters.AUTHENTICATION,
        runs=("kcat no login",),
        causes=(Cause.WANTS_SASL,),
    ),
)

SECTION = Section(
    title="In a running broker's log",
    label="a running broker",
    intro="A wrong advertised address leaves no trace here, since the client never arrives. A "
    "wrong protocol does.",
    lines=_LINES,
)
