"""What kafka-python prints."""

from listenerlab.catalogue.log_lines import chapters
from listenerlab.catalogue.log_lines.records import LogLine, Section
from listenerlab.trace import Cause

_LINES = (
    LogLine(
        text="KafkaTimeoutError: Unable to bootstrap from",
        fix="Check `bootstrap_servers` from where the program runs, and that `security_protocol` "
        "matches the listener. Under Compose, wait until the broker has started.",
        explanation="The first connection never succeeded. Version 2 raises `NoBrokersAvailable` "
        "for this.",
        chapter=chapters.DOCKER,
        runs=("kafka-python bootstrap refused",),
        causes=(Cause.REFUSED,),
    ),
    LogLine(
        text="KafkaConnectionError: 111 ECONNREFUSED",
        fix="For a bootstrap node, correct the port or start the broker. For a numbered node, "
        "correct that broker's `advertised.listeners`.",
        explanation="Nothing listens at the address. The number is Linux's; macOS has another.",
        chapter=chapters.DOCKER,
        runs=("kafka-python bootstrap refused",),
        causes=(Cause.REFUSED,),
    ),
    LogLine(
        text="DNS lookup failed for",
        fix="If the name is not from `bootstrap_servers`, change `advertised.listeners` to one "
        "that resolves where the program runs, and restart the broker.",
        explanation="The broker advertises a name that exists only in its own network.",
        chapter=chapters.CLOUD,
        runs=("kafka-python advertised name",),
        causes=(Cause.UNKNOWN_NAME,),
    ),
    LogLine(
        text="Invalid frame length: 352518912",
        fix='Pass `security_protocol="SSL"` or `"SASL_SSL"`.',
        explanation="A plaintext client dialled a TLS listener. The number is the bytes `15 03 03 "
        "00`, the start of a TLS alert. Most attempts never get to read it, and log only that the "
        "socket disconnected.",
        chapter=chapters.SSL,
        runs=("kafka-python plaintext to tls",),
        causes=(Cause.WANTS_TLS,),
    ),
    LogLine(
        text="[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: unable to get local "
        "issuer certificate",
        fix="Pass the CA's certificate as `ssl_cafile`.",
        explanation="The client does not trust the signer, or the broker does not send an "
        "intermediate certificate.",
        chapter=chapters.SSL,
        runs=("kafka-python unknown ca",),
        causes=(Cause.UNTRUSTED,),
    ),
    LogLine(
        text="Hostname mismatch, certificate is not valid for",
        fix="Reissue the certificate with that name in its subjectAltName, or dial and advertise a "
        "name that it has. Leave `ssl_check_hostname` on.",
        explanation="The certificate must cover both the bootstrap name and the advertised one.",
        chapter=chapters.SSL,
        runs=("kafka-python wrong name",),
        causes=(Cause.WRONG_NAME,),
    ),
)

SECTION = Section(
    title="kafka-python",
    label="kafka-python",
    intro="These are from version 3. Most are log lines, so call `logging.basicConfig()` to see "
    "them. `node_id=bootstrap-0` marks the first connection, and a plain number marks an "
    "advertised address.",
    lines=_LINES,
)
