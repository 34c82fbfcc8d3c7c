"""What each cause means, and what to change. There is one row for each Cause that can decide."""

from typing import NamedTuple

from listenerlab.trace import Cause


class Wording(NamedTuple):
    """`observed` and `remedy` are doctor's words, and `predicted` is check's.

    `readvertise` says that at an advertised address, the likeliest fault is the address itself.
    Where check has no words of its own, the network's `{detail}` stands.
    """

    observed: str = ""
    remedy: str = ""
    readvertise: bool = False
    predicted: str = "{detail}"


_SPEAKS = "listener {listener} of {broker} speaks {speaks}, not {protocol}"

# Of one connection. `observed` continues a sentence that has named the address, and `predicted`
# is the detail of the last step.
OF_A_CONNECTION = {
    Cause.UNKNOWN_NAME: Wording(
        observed="does not resolve here",
        readvertise=True,
    ),
    Cause.SLOW_DNS: Wording(
        observed="is a name that DNS did not resolve in time",
        remedy="Check this machine's DNS servers, and its VPN if the name is a private one.",
        readvertise=True,
    ),
    Cause.REFUSED: Wording(
        observed="refuses the connection: nothing listens on that port",
        remedy="Check that the broker is running, that the listeners setting binds this port where "
        "the client can reach it, and that a container publishes it.{restart}",
        readvertise=True,
    ),
    Cause.NO_ROUTE: Wording(
        observed="cannot be reached from here ({detail})",
        remedy="Check that the machine is up, and that this client is on a network with a route to "
        "it.",
        readvertise=True,
    ),
    Cause.DROPPED: Wording(
        observed="does not answer: the connection timed out",
        remedy="Packets are being dropped. Check that the address is routed from here, and that "
        "firewalls and security groups let port {port} through.",
        readvertise=True,
    ),
    Cause.HUNG_UP: Wording(
        observed="accepts the connection and closes it without a word, as a forwarded port does "
        "when nothing is behind it",
        remedy="Check that the broker has finished starting, and that the port is forwarded to one "
        "in listeners. In a container, bind it to 0.0.0.0, not localhost.{restart}",
        readvertise=True,
    ),
    Cause.SILENT: Wording(
        observed="accepts the connection but does not answer as a broker would ({detail})",
        remedy="Check that this is a Kafka port, and that the broker is not paused or overloaded. "
        "On a slow network, raise --timeout.",
    ),
    Cause.NOT_KAFKA: Wording(
        observed="is not a Kafka listener: it sent {detail}",
        remedy="Use a port from the broker's listeners. A proxy in between must pass TCP, not "
        "HTTP.",
        readvertise=True,
    ),
    Cause.CONTROLLER: Wording(
        observed="is a controller listener and does not serve clients",
        remedy="Use the port of a listener that is not in controller.listener.names.",
        readvertise=True,
        predicted="listener {listener} of {broker} is for controllers only",
    ),
    Cause.WANTS_TLS: Wording(
        observed="speaks TLS, and this client spoke plaintext",
        remedy="Set security.protocol={with_tls} on the client, or use a plaintext listener's "
        "port.",
        predicted=_SPEAKS,
    ),
    Cause.NO_TLS: Wording(
        observed="does not speak TLS, and this client did",
        remedy="Use a TLS listener's port, or set security.protocol={without_tls} on the client. "
        "If this listener should use TLS, map it so in listener.security.protocol.map and restart "
        "the broker.",
        predicted=_SPEAKS,
    ),
    Cause.NO_SASL: Wording(
        observed="does not use SASL, and this client tried to log in",
        remedy="Use a SASL listener's port, or set security.protocol={without_sasl} on the client.",
        predicted=_SPEAKS,
    ),
    Cause.TLS_REFUSED: Wording(
        observed="speaks TLS but broke off the handshake ({detail})",
        remedy="The broker's log has the reason. Check that the listener has a keystore, and that "
        "ssl.enabled.protocols allows TLS 1.2 or later.",
    ),
    Cause.UNTRUSTED: Wording(
        observed="has a certificate that this client does not trust ({detail})",
        remedy="Set ssl.ca.location (Java: ssl.truststore.location) to the certificate of the CA "
        "that signed it. If an intermediate CA did, the broker's keystore must hold the whole "
        "chain.",
    ),
    Cause.WRONG_NAME: Wording(
        observed="has a certificate that does not cover that name ({detail})",
        remedy="Put a name that the certificate covers in {setting}, or issue a certificate whose "
        "subjectAltName includes {host}. Then restart the broker, or reload its keystore with "
        "kafka-configs.sh.",
    ),
    Cause.EXPIRED: Wording(
        observed="has a certificate, or a CA above it, that is out of date ({detail})",
        remedy="Check this machine's clock. If it is right, put a renewed certificate in "
        "ssl.keystore.location. Then restart the broker, or reload its keystore with "
        "kafka-configs.sh.",
    ),
    Cause.WANTS_CERTIFICATE: Wording(
        observed="requires a client certificate, and this client has none",
        remedy="Set ssl.certificate.location and ssl.key.location (Java: ssl.keystore.location).",
    ),
    Cause.CERTIFICATE_REJECTED: Wording(
        observed="rejected this client's certificate ({detail})",
        remedy="Use a certificate that is in date, allows client authentication, and is signed by "
        "a CA in the listener's ssl.truststore.location.",
    ),
    Cause.WANTS_SASL: Wording(
        observed="requires SASL ({detail})",
        remedy="Set security.protocol={with_sasl}, sasl.mechanism, sasl.username and sasl.password "
        "(Java: sasl.jaas.config) on the client.",
        predicted=_SPEAKS,
    ),
    Cause.MECHANISM_OFF: Wording(
        observed="refused the login: {detail}",
        remedy="Set sasl.mechanism to one that it offers, or add {mechanism} to the broker's "
        "sasl.enabled.mechanisms and restart it.",
    ),
    Cause.LOGIN_REJECTED: Wording(
        observed="refused the login ({detail})",
        remedy="Check sasl.username and sasl.password (Java: sasl.jaas.config), and that this user "
        "exists for {mechanism}: each mechanism keeps its own users.",
    ),
    Cause.FOREIGN_MECHANISM: Wording(
        observed="is a Kafka listener that this client reaches{over_tls}, but doctor cannot log in "
        "({detail}). The advertised addresses are unchecked",
        remedy="Set sasl.mechanism to PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512 if the listener offers "
        "it. If not, list the brokers with your own client, and run doctor on each address.",
    ),
    Cause.OTHER_BROKER: Wording(
        observed="leads somewhere else: {detail}",
        remedy="If a load balancer, tunnel or published port is in between, it must send each "
        "advertised address to that one broker.",
        readvertise=True,
        predicted="that is {broker}, not {expected}",
    ),
    Cause.OTHER_CLUSTER: Wording(
        observed="leads to another cluster: {detail}",
        readvertise=True,
    ),
    Cause.CLOSED_AFTER_TLS: Wording(
        observed="completes the TLS handshake and then closes without a word",
        remedy="Either it wants a client certificate (ssl.certificate.location), or it is a TLS "
        "proxy with no broker behind it. Its own log says which.",
    ),
    Cause.NO_METADATA: Wording(
        observed="speaks Kafka's protocol but gave no metadata ({detail})",
        remedy="Try again with a longer --timeout, and see what the broker logs at that moment.",
    ),
    Cause.OUT_OF_TIME: Wording(
        observed="was not fully checked ({detail})",
        remedy="Try a longer --timeout.",
    ),
    Cause.LEFT_OPEN: Wording(),
}

# Of the whole attempt. `observed` and `predicted` are the verdict.
OF_AN_ATTEMPT = {
    Cause.WONT_START: Wording(
        predicted="{broker} will not start. {problem}",
    ),
    Cause.SETTINGS_OPEN: Wording(
        predicted="{broker}: {problem}",
    ),
    Cause.TWO_CLUSTERS: Wording(
        observed="{addresses} belong to different clusters, and a client may pick any of them.",
        remedy="Keep only one cluster's addresses in bootstrap.servers, and restart the client.",
        predicted="{address} and {other} belong to different clusters.",
    ),
    Cause.SHARED_ADDRESS: Wording(
        observed="The cluster sends clients to {address} for {brokers}. One address cannot lead to "
        "more than one broker.",
        remedy="In advertised.listeners, give each broker a host and port of its own. Behind a "
        "load balancer, proxy or tunnel, forward one port to each broker and advertise that port.",
        readvertise=True,
        predicted="More than one broker advertises {address}.",
    ),
    Cause.NO_BROKERS: Wording(
        observed="The broker list is empty: no broker advertises {listener}.",
        remedy="Add that listener to advertised.listeners on every broker, or bootstrap at one "
        "that is advertised. A broker that is still starting can also answer like this.",
        readvertise=True,
    ),
    Cause.LEFT_OUT: Wording(
        observed="The broker list leaves out {brokers}, alive but not advertising {listener}. This "
        "client cannot use the partitions led from there.",
        remedy="On {brokers}, add {listener} under the same name to listeners, "
        "advertised.listeners and listener.security.protocol.map.",
        readvertise=True,
        predicted="{broker} does not advertise {listener}, so the metadata leaves it out.",
    ),
    Cause.CUT_OFF: Wording(
        predicted="{broker} gets no metadata from the controller: {problem}.",
    ),
    Cause.MAY_NOT_START: Wording(
        predicted="{broker}: {problem}",
    ),
    Cause.MAY_BE_REFUSED: Wording(
        predicted="{address} may or may not answer: {doubt}.",
    ),
}
