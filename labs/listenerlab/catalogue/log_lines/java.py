"""What the Java client prints."""

from listenerlab.catalogue.log_lines import chapters
from listenerlab.catalogue.log_lines.records import LogLine, Section
from listenerlab.trace import Cause

_LINES = (
    LogLine(
        text="Connection to node -1 (…) could not be established. Node may not be available.",
        fix="Check the host and port in `bootstrap.servers`, that the broker is running, and that "
        "its container publishes that port. In a container, `localhost` is the container itself: "
        "use the broker's service name.",
        explanation="Nothing accepted the first connection, so `advertised.listeners` has played "
        'no part yet. Older clients say "Broker may not be available".',
        chapter=chapters.DOCKER,
        runs=("java bootstrap refused",),
        causes=(Cause.REFUSED,),
    ),
    LogLine(
        text="Connection to node … (localhost/127.0.0.1:…) could not be established. Node may not "
        "be available.",
        fix="If the node id is 0 or more, replace `localhost` in `advertised.listeners` with a "
        "name that this client can reach, and restart the broker. If other clients need "
        "`localhost`, add a second listener on another port and bootstrap there. If the id is "
        "negative, see the entry above.",
        explanation="Bootstrap worked: an id of 0 or more is a real broker. That broker advertises "
        "`localhost`, so the client dialled its own machine or container.",
        chapter=chapters.DOCKER,
        runs=("java advertised loopback",),
        causes=(Cause.REFUSED,),
    ),
    LogLine(
        text="Bootstrap broker … (id: -1 rack: null…) disconnected",
        fix="Read the line before it. If there is none, make `security.protocol` match the "
        "listener, and check that a broker is really behind the port.",
        explanation="The first connection ended before any metadata came. A closed port, TLS sent "
        "to a plaintext listener and a missing SASL login all print this.",
        chapter=chapters.TROUBLESHOOTING,
        runs=("java bootstrap refused", "java tls to plaintext", "java no login"),
        causes=(Cause.REFUSED, Cause.NO_TLS, Cause.WANTS_SASL),
    ),
    LogLine(
        text="No resolvable bootstrap urls given in bootstrap.servers",
        fix="Correct the host in `bootstrap.servers`. A Compose service name resolves only in "
        "containers on the same network; from the host, use `localhost` and the published port.",
        explanation="No bootstrap name resolves here, so the client fails as it is constructed.",
        chapter=chapters.DOCKER,
        runs=("java bootstrap name",),
        causes=(Cause.UNKNOWN_NAME,),
    ),
    LogLine(
        text="java.net.UnknownHostException",
        fix="If the name after it is not one that you configured, change `advertised.listeners` to "
        "a name that resolves where the client runs, and restart the broker.",
        explanation="The broker advertises a container id, a service name or a private cloud name. "
        "With nothing set, it advertises its machine's host name. The line before reads `Error "
        "connecting to node`.",
        chapter=chapters.CLOUD,
        runs=("java advertised name",),
        causes=(Cause.UNKNOWN_NAME,),
    ),
    LogLine(
        text="TimeoutException: Expiring … record(s) for …:… ms has passed since batch creation",
        fix="Run `kcat -L` from the producer's machine, and make every address in the listing "
        "reachable from there. A longer timeout will not help unless they already are.",
        explanation="The producer got metadata, but could not deliver to the partition's leader in "
        "time. If every record expires, suspect the advertised address. If only some do under "
        "load, suspect the load.",
        chapter=chapters.TROUBLESHOOTING,
        runs=("java advertised name",),
        causes=(Cause.UNKNOWN_NAME,),
    ),
    LogLine(
        text="TimeoutException: Topic … not present in metadata after … ms.",
        fix="Look for an earlier warning that names an address, and fix that. If there is none, "
        "check that the topic exists.",
        explanation="The producer never got metadata for the topic. Despite the wording, a client "
        "that cannot connect at all says this too.",
        chapter=chapters.TROUBLESHOOTING,
        runs=("java bootstrap refused",),
        causes=(Cause.REFUSED,),
    ),
    LogLine(
        text="Timed out waiting for a node assignment",
        fix="Check the bootstrap address, then the advertised ones, from where the tool runs. With "
        "`docker exec`, bootstrap at the listener that is meant for containers.",
        explanation="An admin client, such as the one in `kafka-topics.sh`, could not get a "
        "connection to any suitable broker.",
        chapter=chapters.DOCKER,
        runs=("java admin advertised loopback",),
        causes=(Cause.REFUSED,),
    ),
    LogLine(
        text="partitions have leader brokers without a matching listener",
        fix="Give every broker the listener that this client uses, under the same name, in both "
        "`listeners` and `advertised.listeners`.",
        explanation="Metadata lists only the brokers that advertise the listener on which the "
        "request came in. This partition's leader is not one of them.",
        chapter=chapters.THREE_BROKERS,
        runs=("java listener missing",),
        causes=(Cause.LEFT_OUT,),
    ),
    LogLine(
        text="NOT_LEADER_OR_FOLLOWER",
        fix="If it persists, give each broker an advertised host and port that leads to it alone. "
        "A short burst while a broker restarts is normal.",
        explanation="The record reached a broker that does not lead its partition. Brokers "
        "advertise the same address or a load balancer's, or their port mappings are crossed.",
        chapter=chapters.PROXIES,
        runs=("java shared address unchecked",),
        causes=(Cause.SHARED_ADDRESS,),
    ),
    LogLine(
        text="Rebootstrap requested by server due to cluster metadata mismatch",
        fix="Give each broker an advertised host and port that leads to it alone.",
        explanation="From Kafka 4.4, the client says which broker it expects, and any other turns "
        "it away. The line is logged at INFO, so the console tools hang without showing it.",
        chapter=chapters.PROXIES,
        runs=("java shared address",),
        causes=(Cause.SHARED_ADDRESS,),
    ),
    LogLine(
        text="UnsupportedVersionException: The node does not support METADATA",
        fix="Use the port of a listener that is not in `controller.listener.names`.",
        explanation="The address leads to a controller listener, often on port 9093, which does "
        "not serve clients. Versions have nothing to do with it.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("java controller port",),
        causes=(Cause.CONTROLLER,),
    ),
    LogLine(
        text="java.lang.OutOfMemoryError: Java heap space",
        fix="If it comes as the client connects, set `security.protocol=SSL` or `SASL_SSL`. Do not "
        "enlarge the heap.",
        explanation="A plaintext client dialled a TLS listener. It read the first four bytes of a "
        "TLS alert as a length, and tried to allocate about 350 MB.",
        chapter=chapters.SSL,
        runs=("java plaintext to tls",),
        causes=(Cause.WANTS_TLS,),
    ),
    LogLine(
        text="Connection to node -1 (…) terminated during authentication",
        fix="Use the TLS listener's port, or check that `listener.security.protocol.map` maps this "
        "listener to `SSL`.",
        explanation="The other end hung up during the handshake. The message blames a firewall, "
        "but a plaintext listener does just this to a TLS client.",
        chapter=chapters.SSL,
        runs=("java tls to plaintext",),
        causes=(Cause.NO_TLS,),
    ),
    LogLine(
        text="PKIX path building failed: …unable to find valid certification path to requested "
        "target",
        fix="Set `ssl.truststore.location` to the certificate of the CA that signed the broker's. "
        "For a PEM file, add `ssl.truststore.type=PEM`.",
        explanation="The client does not trust the signer, or the broker's keystore lacks an "
        "intermediate certificate. It appears below `SSL handshake failed`.",
        chapter=chapters.SSL,
        runs=("java unknown ca",),
        causes=(Cause.UNTRUSTED,),
    ),
    LogLine(
        text="No subject alternative DNS name matching … found.",
        fix="Reissue the certificate with that name in its subjectAltName, or dial and advertise a "
        "name that it has. Leave the name check on.",
        explanation="Each connection checks the name that it dialled, so the certificate must "
        "cover both the bootstrap name and the advertised one.",
        chapter=chapters.SSL,
        runs=("java wrong name",),
        causes=(Cause.WRONG_NAME,),
    ),
    LogLine(
        text="PKIX path validation failed: …validity check failed",
        fix="Renew the broker's certificate, then reload the keystore or restart the broker. Check "
        "the client's clock too.",
        explanation="A certificate has expired, or is not yet valid.",
        chapter=chapters.LETS_ENCRYPT,
        runs=("java expired",),
        causes=(Cause.EXPIRED,),
    ),
    LogLine(
        text="Failed to process post-handshake messages",
        fix="Set `ssl.keystore.location` to a client certificate and key that the broker trusts.",
        explanation="The listener has `ssl.client.auth=required`. Under TLS 1.3 its refusal "
        "arrives after the client thinks that the handshake is over. The cause below it may read "
        "`certificate_required` or `bad_certificate`.",
        chapter=chapters.AUTHENTICATION,
        runs=("java no client certificate",),
        causes=(Cause.WANTS_CERTIFICATE,),
    ),
    LogLine(
        text="Authentication failed: Invalid username or password",
        fix="Correct the user name and password: `sasl.jaas.config` in Java, `sasl.username` and "
        "`sasl.password` in librdkafka.",
        explanation="The address and the protocol are right, and the listener rejected a PLAIN "
        "login.",
        chapter=chapters.AUTHENTICATION,
        runs=("java wrong password", "kcat wrong password"),
        causes=(Cause.LOGIN_REJECTED,),
    ),
    LogLine(
        text="Client SASL mechanism '…' not enabled in the server, enabled mechanisms are",
        fix="Set `sasl.mechanism` to one of those listed, or add yours to the listener's "
        "`sasl.enabled.mechanisms`.",
        explanation="Each listener has its own list of mechanisms.",
        chapter=chapters.AUTHENTICATION,
        runs=("java wrong mechanism",),
        causes=(Cause.MECHANISM_OFF,),
    ),
)

SECTION = Section(
    title="Java clients and the console tools",
    label="Java",
    intro="Spring, Kafka Streams, Kafka Connect, Spark and the `kafka-*.sh` tools all use this "
    "client. It gives bootstrap addresses negative node ids, and brokers their real ones.",
    lines=_LINES,
)
