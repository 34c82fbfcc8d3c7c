"""What each cause means, and what to change. There is one row for each Cause that can decide."""

from typing import NamedTuple

from listenerlab.trace import Cause


class Wording(NamedTuple):
    """`observed` and `remedy` are doctor's words, and `predicted` is check's.

    `readvertise` says that at an advertised address, this client likely needs another address.
    No remedy may change a listener that brokers or other clients could be using.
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
    Cause.ZOOKEEPER: Wording(
        observed="is ZooKeeper's port, not a Kafka listener",
        remedy="Use a broker's address, often on port 9092. Kafka's clients do not connect to "
        "ZooKeeper, though very old guides give them its address.",
        readvertise=True,
    ),
    Cause.WANTS_TLS: Wording(
        observed="speaks TLS, and this client spoke plaintext",
        remedy="Set security.protocol={with_tls} on the client, or use a plaintext listener's "
        "port.",
        predicted=_SPEAKS,
    ),
    Cause.NO_TLS: Wording(
        observed="does not speak TLS, and this client did",
        remedy="Use a TLS listener's port. If the network is trusted with the records and any "
        "password, you can instead set security.protocol={without_tls} on the client. If the "
        "broker has no TLS listener, add one: switching this one to TLS would cut off all who "
        "use it.",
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
        remedy="{other_name}Issue a certificate whose subjectAltName has {host} as well as the "
        "present names. Then reload the broker's keystore with kafka-configs.sh, or restart it.",
        predicted="the certificate of {broker} does not cover {host}",
    ),
    Cause.EXPIRED: Wording(
        observed="has a certificate, or a CA above it, that is out of date ({detail})",
        remedy="Check this machine's clock. If it is right, put a renewed certificate in "
        "ssl.keystore.location. Then reload the broker's keystore with kafka-configs.sh, or "
        "restart it.",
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
        remedy="{credentials}",
    ),
    Cause.TOKEN_REFUSED: Wording(
        observed="offers OAUTHBEARER, but the provider refused this client a token ({detail})",
        remedy="Check the client id, the secret and the scope, and that the provider allows this "
        "client the client_credentials grant.",
    ),
    Cause.FOREIGN_MECHANISM: Wording(
        observed="is a Kafka listener that this client reaches{over_tls}, but doctor cannot log in "
        "({detail}). The advertised addresses are unchecked",
        remedy="For OAUTHBEARER, give doctor a token in sasl.oauthbearer.token, or a "
        "sasl.oauthbearer.token.endpoint.url. It also speaks PLAIN and SCRAM. Otherwise, list the "
        "brokers with your own client, and run doctor on each address.",
    ),
    Cause.NO_TOKEN: Wording(
        observed="is a Kafka listener that this client reaches{over_tls}, but doctor got no token "
        "to log in with ({detail}). The advertised addresses are unchecked",
        remedy="Check sasl.oauthbearer.token.endpoint.url, and that the provider can be reached "
        "from here. Name its CA in https.ca.location if it has a private one. If it is behind an "
        "HTTP proxy, fetch a token yourself and give it in sasl.oauthbearer.token.",
    ),
    Cause.OTHER_BROKER: Wording(
        observed="leads somewhere else: {detail}",
        remedy="If a load balancer, tunnel, hosts file or published port is in between, it must "
        "send each advertised address to that one broker.",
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
    Cause.BROKE_OFF: Wording(
        observed="began to answer as Kafka, and then the connection was lost ({detail})",
        remedy="The broker may have stopped or crashed just then. Run doctor again. If it happens "
        "again, read the log of the broker and of any proxy in between.",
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
        remedy="Behind a load balancer, NodePort, proxy or tunnel, each broker needs a port or an "
        "IP address of its own that is forwarded to it alone.",
        predicted="More than one broker advertises {address}.",
    ),
    Cause.NO_BROKERS: Wording(
        observed="The broker list is empty: no broker advertises {listener}.",
        remedy="Bootstrap at a listener that is advertised, or add this one to "
        "advertised.listeners on every broker, each with an address of its own. A broker that is "
        "still starting can also answer like this.",
        readvertise=True,
    ),
    Cause.LEFT_OUT: Wording(
        observed="The broker list leaves out {brokers}, alive but not advertising {listener}. This "
        "client cannot use the partitions led from there.",
        remedy="On {brokers}, add {listener} under the same name to listeners, "
        "advertised.listeners and listener.security.protocol.map, with an address of its own.",
        readvertise=True,
        predicted="{broker} does not advertise {listener}, so the metadata leaves it out.",
    ),
    Cause.GROUP_DENIED: Wording(
        observed="The brokers answer, but this user may not use the group {group}.",
        remedy="Check the spelling of the group, and ask for an ACL that allows this user Read on "
        "it.",
    ),
    Cause.NO_COORDINATOR: Wording(
        observed="The brokers answer, but the group {group} has no coordinator ({detail}), so its "
        "consumers wait and read nothing.",
        remedy="A coordinator is the leader of a partition of __consumer_offsets. Start any broker "
        "that is down. If the cluster is meant to be this small and that topic does not exist yet, "
        "set offsets.topic.replication.factor to the number of brokers, and restart them.",
    ),
    Cause.COORDINATOR_UNKNOWN: Wording(
        observed="The brokers answer, but the coordinator of the group {group} is unknown "
        "({detail}).",
        remedy="Start a consumer in that group, and then run doctor again.",
    ),
    Cause.OUT_OF_SYNC: Wording(
        observed="This client reaches every broker, but followers that are running do not copy "
        "from {brokers}. Partitions: {detail}.",
        remedy="If a broker has just restarted or partitions are being moved, it may only be "
        "catching up, so run doctor again in a minute. Otherwise run doctor where a follower runs, "
        "on {listener}. If that listener's address was changed for a client's sake, change it "
        "back, and add a listener for the client.",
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
