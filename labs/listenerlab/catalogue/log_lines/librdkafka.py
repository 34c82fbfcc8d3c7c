"""What librdkafka prints, in kcat and in confluent-kafka."""

from listenerlab.catalogue.log_lines import chapters
from listenerlab.catalogue.log_lines.records import LogLine, Section
from listenerlab.trace import Cause

_LINES = (
    LogLine(
        text="Failed to resolve '…': Name or service not known",
        fix="If you did not give the client this name, change `advertised.listeners` to one that "
        "resolves where the client runs, and restart the broker. If you did, correct "
        "`bootstrap.servers`.",
        explanation="Usually the broker advertises a name that exists only in its own network. The "
        "last words come from the operating system, and differ on macOS and Windows. kcat adds "
        "`Local: Host resolution failure`.",
        chapter=chapters.TROUBLESHOOTING,
        runs=("kcat advertised name", "confluent advertised name"),
        causes=(Cause.UNKNOWN_NAME,),
    ),
    LogLine(
        text="Connect to ipv4#127.0.0.1:… failed: Connection refused",
        fix="If the broker is on another machine or in another container, advertise a name that "
        "leads there in place of `localhost`. If it is on this machine, publish the port that it "
        "advertises.",
        explanation="The client dialled itself. One such line for `ipv6#[::1]`, after which all "
        "works, is harmless: `localhost` has two addresses, and the broker is on the other.",
        chapter=chapters.DOCKER,
        runs=("kcat advertised loopback", "confluent advertised loopback"),
        causes=(Cause.REFUSED,),
    ),
    LogLine(
        text="Failed to acquire metadata: Local: Broker transport failure",
        fix="Read the lines above it. Check the address after `-b`, that the broker is running, "
        "and that `security.protocol` matches the listener.",
        explanation="`kcat -L` got no metadata, so the first connection is the one that failed.",
        chapter=chapters.TROUBLESHOOTING,
        runs=("kcat bootstrap refused",),
        causes=(Cause.REFUSED,),
    ),
    LogLine(
        text="Connection setup timed out in state CONNECT",
        fix="Open that port in the firewall or security group. If the address is a private one "
        "that you did not configure, advertise one that is routed from here.",
        explanation="Packets got no reply at all. A closed port would have been refused at once.",
        chapter=chapters.CLOUD,
        runs=("confluent dropped",),
        causes=(Cause.DROPPED,),
    ),
    LogLine(
        text="Local: Message timed out",
        fix="Set `error_cb`, or read the client's log, to find the address that fails. Then "
        "correct `advertised.listeners` or the way to it.",
        explanation="A record went undelivered for `message.timeout.ms`, five minutes by default. "
        "`produce()` only queues, so it raises nothing when the leader cannot be reached.",
        chapter=chapters.TWO_CONNECTIONS,
        runs=("confluent advertised name",),
        causes=(Cause.UNKNOWN_NAME,),
    ),
    LogLine(
        text="1/1 brokers are down",
        fix="Read the error just before this one.",
        explanation="It is a summary, also known as `_ALL_BROKERS_DOWN`: every connection that the "
        "client has tried has failed. The brokers may be perfectly healthy.",
        chapter=chapters.TROUBLESHOOTING,
        runs=("kcat plaintext to tls",),
        causes=(Cause.WANTS_TLS,),
    ),
    LogLine(
        text="Disconnected while requesting ApiVersion: might be caused by incorrect "
        "security.protocol configuration",
        fix="Set `security.protocol=SSL` or `SASL_SSL`. If the listener is plaintext, check that "
        "the broker has finished starting and that the port is forwarded to it.",
        explanation="Something accepted the connection and hung up at the first request. A TLS "
        "listener does that, and so does a proxy or a published port with nothing behind it.",
        chapter=chapters.SSL,
        runs=("kcat plaintext to tls",),
        causes=(Cause.WANTS_TLS,),
    ),
    LogLine(
        text="Disconnected: connection closed by peer",
        fix="Read the state at the end of the line. For `APIVERSION_QUERY`, try "
        "`security.protocol=SSL`. For `UP` within milliseconds of connecting, the listener "
        "probably wants a SASL login.",
        explanation="Newer versions of librdkafka report a mismatch of protocols with no hint. "
        "After minutes in state `UP`, it is more likely that an idle connection was closed, which "
        "is harmless.",
        chapter=chapters.AUTHENTICATION,
        runs=("confluent plaintext to tls", "confluent no login"),
        causes=(Cause.WANTS_TLS, Cause.WANTS_SASL),
    ),
    LogLine(
        text="SSL routines::unexpected eof while reading",
        fix="Use the TLS listener's port, or set `security.protocol=PLAINTEXT` if this listener is "
        "meant to be plaintext.",
        explanation="The client began a TLS handshake, and a plaintext listener hung up. The line "
        "usually says `SSL handshake failed` first.",
        chapter=chapters.SSL,
        runs=("kcat tls to plaintext",),
        causes=(Cause.NO_TLS,),
    ),
    LogLine(
        text="certificate verify failed: broker certificate could not be verified, verify that "
        "ssl.ca.location is correctly configured",
        fix="Set `ssl.ca.location` to the CA's certificate. If it is already right, check the "
        "certificate's names and dates; `listenerlab doctor` says which is at fault.",
        explanation="librdkafka prints the same advice for three faults: an unknown CA, a name "
        "that the certificate does not cover, and an expired certificate. When the broker answers "
        "very quickly, it leaves the advice out and says only `certificate verify failed`.",
        chapter=chapters.SSL,
        runs=("kcat unknown ca", "kcat wrong name", "confluent wrong name", "confluent expired"),
        causes=(Cause.UNTRUSTED, Cause.WRONG_NAME, Cause.EXPIRED),
    ),
    LogLine(
        text="Disconnected: verify that security.protocol is correctly configured, broker might "
        "require SASL authentication",
        fix="Set `security.protocol` to `SASL_SSL` or `SASL_PLAINTEXT`, as well as "
        "`sasl.mechanism`, `sasl.username` and `sasl.password`.",
        explanation="The client asked a SASL listener for metadata without logging in. Credentials "
        "alone do not turn SASL on.",
        chapter=chapters.AUTHENTICATION,
        runs=("kcat no login",),
        causes=(Cause.WANTS_SASL,),
    ),
)

SECTION = Section(
    title="librdkafka: kcat and confluent-kafka",
    label="librdkafka",
    intro="Confluent's clients for Python, Go and .NET are built on librdkafka, as kcat is. Most "
    "lines name the connection: `host:port/bootstrap` is the first one, and `host:port/1` is the "
    "address that broker 1 advertises.",
    lines=_LINES,
)
