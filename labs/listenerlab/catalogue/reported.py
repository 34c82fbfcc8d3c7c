"""The words with which `explain` tells what a log shows."""

from typing import NamedTuple

from listenerlab.trace import Cause

# Which connection. A symptom's own words continue each of these.
BOOTSTRAP = "The bootstrap connection{to}"
ADVERTISED = "Bootstrap worked, but the connection to {broker}{at}"
BETWEEN_BROKERS = "This broker's own connection to {broker}{at}"
EITHER = "A connection{to}"
INCOMING = "A client that came to this broker{at}"
STARTING = "The broker"
TO = " to {address}"
AT = " at {address}"
AT_ADVERTISED = " at its advertised address {address}"
BROKER = "broker {node}"
A_BROKER = "a broker"
A_LEADER = "a partition's leader"

# Verdicts that are about no failure.
WORKS = "The log shows the client reaching a broker at its advertised address, and no failure."
GOT_METADATA = (
    "The log shows the client getting metadata, and no failure. It does not show the connections "
    "to the advertised addresses."
)
RECOVERED = "The log shows a failure that is over: later lines show the client working."
HARMLESS = "The log shows the client working. A bootstrap connection closed after it had served."
NOT_THERE_YET = (
    "The client got metadata, but the log ends before it reaches an advertised address or fails to."
)
BROKER_STARTED = (
    "The broker started, and logs no failure that lasts. That does not clear it, because a client "
    "that is sent to a wrong address never arrives."
)
DENIED = (
    "The client reaches a broker, which denies it a topic or a group. That is a matter of ACLs, "
    "and not of a connection."
)
NO_COORDINATOR = (
    "The client reaches a broker, which has no coordinator for its group. That is normal for a few "
    "seconds after a broker starts. If it lasts, the topic __consumer_offsets cannot be created or "
    "has no leader."
)
NO_NEWS = "The log comes from a Kafka client, but shows neither a failure nor a working connection."
NO_KAFKA = "No line of this log is one that explain knows from a Kafka client or broker."
NOT_TIED = (
    "The log has an error that a Kafka client can print, but nothing in it ties that to Kafka."
)

# Explanations in which no connection is at fault.
OR_IPV4 = (
    "Only ::1 was refused. localhost also means 127.0.0.1, which this client tries next, and it "
    "logs nothing if that works."
)
OR_OVER = (
    "It is over. The connection had worked before, and the log goes on for more than ten minutes "
    "with no further failure."
)
OR_ANOTHER_BOOTSTRAP = (
    "The client has another bootstrap address, for which no failure is logged, and one that works "
    "is enough."
)
OR_NOT_KAFKA = "The error is about another service."

# What would decide.
GIVE_BOOTSTRAP = (
    "Give the client's own bootstrap address with --bootstrap. If the address that failed is "
    "another, a broker advertised it."
)
GIVE_EARLIER_LINES = "Give the lines that come before this error, which say what failed."
GIVE_BROKERS_LOG = (
    "Give the broker's log for the same minutes. It names a missing login, and TLS that is sent to "
    "a plaintext listener."
)
GIVE_CLIENTS_LOG = "Give the log of the client that fails, which says more."
CHECK_THE_ACLS = "List the ACLs for the client's user with kafka-acls.sh --list."
ADD_THE_GROUP = "Run the command below, with --group and the name of the group."
GIVE_MORE = "Give the log from the client's start until a minute after it should have connected."
RUN_DOCTOR = "Run the command below, which tries each step by itself."
LOG_MORE = {
    "Java": "Log org.apache.kafka.clients.NetworkClient at DEBUG.",
    "librdkafka": "Set debug=broker,security on the client, and keep its stderr.",
    "kafka-python": "Call logging.basicConfig(level=logging.INFO) before the client is made.",
    "aiokafka": "Call logging.basicConfig(level=logging.DEBUG) before the client is made.",
    "KafkaJS": "Give the client's JSON lines as well as the exception.",
    "sarama": "Set sarama.Logger, without which the client logs nothing.",
    "kafka-go": "Set ErrorLogger, without which the client logs nothing.",
    "franz-go": "Add kgo.WithLogger, without which the client logs nothing.",
}


class Reading(NamedTuple):
    """What a cause means, and what to do about it at either kind of address."""

    meaning: str
    remedy: str = ""


CAUSES = {
    Cause.UNKNOWN_NAME: Reading(
        "The name does not resolve where the client runs.",
        "Correct the bootstrap address. A Compose service's name resolves only in containers on "
        "its network, and only while that service runs.",
    ),
    Cause.SLOW_DNS: Reading(
        "DNS does not answer for the name.",
        "Check the client's DNS servers, and its VPN if the name is a private one.",
    ),
    Cause.REFUSED: Reading(
        "Nothing listens on that port.",
        "Check the bootstrap address, that the broker has started, and that its container "
        "publishes the port.",
    ),
    Cause.NO_ROUTE: Reading(
        "The machine is down, or the client's network has no route to it.",
        "Check the bootstrap address, that the machine is up, and that the client is on a network "
        "with a route to it.",
    ),
    Cause.DROPPED: Reading(
        "A firewall drops the packets, or the address is on a network that the client is not on.",
        "Check the bootstrap address, and that firewalls and security groups let its port through.",
    ),
    Cause.HUNG_UP: Reading(
        "The port is forwarded, and no broker is behind it.",
        "Check that the broker has finished starting, and that the port is forwarded to one of its "
        "listeners.",
    ),
    Cause.SILENT: Reading(
        "Something accepts the connection and does not answer.",
        "Check that the broker is not paused or overloaded, and that no firewall holds its "
        "answers.",
    ),
    Cause.NOT_KAFKA: Reading(
        "The port belongs to something that is not a Kafka listener.",
        "Use a port from the broker's listeners. A proxy in between must pass TCP, not HTTP.",
    ),
    Cause.CONTROLLER: Reading(
        "The port is a controller listener's, which does not serve clients.",
        "Use the port of a listener that is not in controller.listener.names.",
    ),
    Cause.ZOOKEEPER: Reading(
        "Port 2181 is ZooKeeper's, and Kafka's clients do not connect to ZooKeeper.",
        "Use a broker's address, often on port 9092.",
    ),
    Cause.WANTS_TLS: Reading(
        "The listener speaks TLS, and the client speaks plaintext.",
        "Turn TLS on in the client: security.protocol=SSL, or SASL_SSL with a login.",
    ),
    Cause.NO_TLS: Reading(
        "The client speaks TLS, and the listener does not.",
        "Use a TLS listener's port. Turn TLS off in the client only if the network can be trusted "
        "with the records and any password.",
    ),
    Cause.NO_SASL: Reading(
        "The client logs in with SASL, and the listener does not use SASL.",
        "Use a SASL listener's port, or turn SASL off in the client.",
    ),
    Cause.TLS_REFUSED: Reading(
        "The two sides have no TLS version or cipher in common, or the listener has no usable key.",
        "Read the broker's log, and check that the listener has a keystore.",
    ),
    Cause.UNTRUSTED: Reading(
        "The client does not trust the CA that signed the broker's certificate.",
        "Give the client that CA's certificate, and leave its checks on. If an intermediate CA "
        "signed it, the broker's keystore must hold the whole chain.",
    ),
    Cause.WRONG_NAME: Reading(
        "The broker's certificate does not cover the name that the client dialled.",
        "Use a name that it covers, or issue one whose subjectAltName has this name as well as the "
        "present ones. Leave the client's check of the name on.",
    ),
    Cause.EXPIRED: Reading(
        "The broker's certificate, or a CA above it, has expired or is not valid yet.",
        "Check the client's clock. If it is right, renew the certificate, and reload the broker's "
        "keystore.",
    ),
    Cause.WANTS_CERTIFICATE: Reading(
        "The listener requires a client certificate, and the client sent none.",
        "Give the client a certificate and key, from a CA that the listener trusts.",
    ),
    Cause.CERTIFICATE_REJECTED: Reading(
        "The listener does not accept the client's certificate.",
        "Use a certificate that is in date, and is signed by a CA in the listener's truststore.",
    ),
    Cause.WANTS_SASL: Reading(
        "The listener requires a SASL login, and the client does not log in.",
        "Turn SASL on in the client: security.protocol=SASL_SSL or SASL_PLAINTEXT, with a "
        "mechanism and credentials. Credentials alone do not turn it on.",
    ),
    Cause.MECHANISM_OFF: Reading(
        "The listener does not offer the client's SASL mechanism.",
        "Set the client's mechanism to one that the listener offers.",
    ),
    Cause.LOGIN_REJECTED: Reading(
        "The broker does not accept the client's credentials.",
        "Check the user name and the password or token, and that the user exists for this "
        "mechanism: each mechanism keeps its own users.",
    ),
    Cause.OTHER_BROKER: Reading(
        "An advertised address leads to another broker, as when brokers share one address.",
        "Behind a load balancer, proxy or tunnel, each broker needs an address of its own that "
        "leads to it alone.",
    ),
    Cause.LEFT_OUT: Reading(
        "A broker does not advertise the listener that this client came in on.",
        "Add that listener, under the same name and with an address of its own, to every broker "
        "that lacks it.",
    ),
    Cause.WONT_START: Reading(
        "The broker refuses its settings, or cannot open a port or a file.",
        "Read the exception at that place in the log, whose last `Caused by` is the reason.",
    ),
}

# Meanings that take the place of those above, where the log shows more.
OWN_MACHINE = (
    "To the client, {host} means its own machine or container, where nothing listens on that port."
)
RESOLVES_TO_LOOPBACK = (
    "Where the client runs, {host} resolves to {loopback}, as it does with a hosts entry. That is "
    "the client's own machine or container, where nothing listens on that port."
)
ADVERTISES_LOOPBACK = (
    "The broker advertises {host}, which to the client means its own machine or container."
)
ADVERTISES_WILDCARD = "The broker advertises {host}, which can be bound but not dialled."
ADVERTISES_CONTAINER_ID = (
    "The broker advertises its container's id, as it does when it is given no other name."
)
ADVERTISES_OWN_NAME = "The broker advertises a name that does not resolve where the client runs."
ADVERTISES_CLOSED = (
    "The broker is down, or advertises an address that does not lead to it from the client."
)
PEER_IS_DOWN = (
    "The other node is down, or this broker has an address for it that does not lead to it."
)
WENT_DOWN = "The connection had been working, so the broker has stopped or the network has changed."
DOWN_OR_ANOTHER = (
    "The client had reached a broker. Either that has stopped, or this is another, whose address "
    "does not lead to it from the client."
)
SENT_HTTP = "A health check, a scanner or a browser takes the listener for a web server."
ADVERTISES_CLUSTER_NAME = (
    "The broker advertises a name that only the DNS of its Kubernetes cluster knows. Either the "
    "client is outside that cluster, or no Service there provides the name at present."
)
ADVERTISES_SHORT_NAME = (
    "The broker advertises what looks like a pod's name under a headless Service, with no "
    "namespace. In Kubernetes, that resolves only for pods in the broker's own namespace."
)

# Advice
ADD_A_LISTENER = (
    "If the broker is running, bootstrap at a listener whose advertised addresses this client can "
    "reach. If there is none, add one, with an address for each broker. Do not change the present "
    "one while brokers or other clients may rely on it."
)
ON_THE_CLIENTS_SIDE = (
    "If you cannot change the brokers, make each advertised address lead to its broker from where "
    "the client runs, with a DNS or hosts entry, a route or a firewall rule."
)
SAME_MACHINE = (
    "If the broker is on the client's own machine, check that the advertised port is the one that "
    "its container publishes."
)
CHECK_THE_HOSTS_ENTRY = (
    "If the broker is on the client's own machine, check that it is running and that this very "
    "port is published or forwarded. If it is elsewhere, correct the hosts entry for {host}."
)
UNLESS_A_HOSTS_ENTRY = (
    "If a hosts entry gives {host} a loopback address, it may be the bootstrap connection that "
    "failed. Then check first that the broker is running and that its port is published."
)
IN_A_CONTAINER = (
    "In a container, use the broker's service name. From the host, use the published port."
)
TRY_IPV4 = "The client dialled ::1. If the broker listens on IPv4 only, write 127.0.0.1 instead."
CHECK_THE_BROKER = (
    "Check that the broker is running, and leave advertised.listeners as it is. Most clients log "
    "nothing when they reconnect, so this may be over."
)
CHECK_THE_PEER = (
    "Check that the other node is running. If it is, check its inter-broker listener in "
    "advertised.listeners, or for a controller, controller.quorum.voters."
)
FIND_THE_SENDER = "Point it at another port. Do not raise socket.request.max.bytes."
NOT_THE_GIVEN = (
    "The client does not use the address that you gave with --bootstrap, so its setting has not "
    "reached it. Many clients fall back on localhost:9092."
)
WENT_QUIET = (
    "The log goes on for {minutes} minutes after the last of these lines, so this may be over."
)

# Advice, where the address is a name inside Kubernetes.
FROM_OUTSIDE_THE_CLUSTER = (
    "From outside the cluster, bootstrap at a listener that advertises an outside address for each "
    "broker, such as a NodePort or LoadBalancer Service of its own. If there is none, add one, and "
    "leave the present listener to the pods. One Service or one kubectl port-forward for all the "
    "brokers carries only the bootstrap connection."
)
CHECK_THE_PODS_NAME = (
    "From a pod, compare the name with kubectl get services,pods -n NAMESPACE. A pod has a name "
    "only under the headless Service that its StatefulSet gives as serviceName, and only while it "
    "is ready, unless that Service sets publishNotReadyAddresses."
)
ADVERTISE_THE_FULL_NAME = (
    "For pods in other namespaces, have each broker advertise its full name, "
    "POD.SERVICE.NAMESPACE.svc.cluster.local. That resolves wherever the short name did."
)
CHECK_THE_SERVICES_NAME = (
    "This name resolves only inside its Kubernetes cluster. From a pod, compare it with kubectl "
    "get services --all-namespaces. From outside, use the address of a NodePort or LoadBalancer "
    "Service that leads to a listener for outside clients."
)
CHECK_THE_SERVICE = (
    "Check that the Service has this port and leads to a ready broker: kubectl describe service "
    "NAME -n NAMESPACE shows its selector, targetPort and endpoints. A NetworkPolicy can also stop "
    "the connection, and a client outside the cluster usually has no route to the address."
)
A_SERVICE_FOR_EACH = (
    "A Service that selects several brokers is for bootstrap only. Have each broker advertise its "
    "pod's name under a headless Service, or a Service that selects that pod alone."
)

# The command that would confirm it.
SOME_BOOTSTRAP = "BOOTSTRAP_HOST:PORT"
CLIENTS_FILE = "client.properties"
BROKERS_FILE = "compose.yaml"
WHERE_TO_RUN = (
    "Run it where the client runs. For a client in a container, add --from container:NAME."
)
WHERE_TO_RUN_IN_KUBERNETES = (
    "Run it where the client runs. For a client in a pod, add --from pod:NAMESPACE/NAME."
)
WITH_THE_BOOTSTRAP = "Put the client's bootstrap address in place of BOOTSTRAP_HOST:PORT."
WITH_THE_FILE = "client.properties stands for the client's own TLS and SASL settings."
ON_THE_BROKERS_FILE = "compose.yaml stands for the file that has the broker's settings."
