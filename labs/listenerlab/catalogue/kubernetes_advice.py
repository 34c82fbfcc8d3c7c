"""What doctor says about pods and Services."""

# Before it probes from a pod
CONTEXT = "Probing from the pod {pod}, through kubectl's context {context}."
ADDING_NOTHING = "Nothing is added to the pod: the relay runs in its container {container}."
ADDING = (
    "No running container of the pod has Python 3.7 or later, so doctor adds the ephemeral "
    "container {container}, from the image {image}. It has no privileges and no volumes, serves "
    "later runs too, and stops after {hours} hours. Kubernetes lists it until the pod is replaced. "
    "As at any container's start, lines that were added to the pod's /etc/hosts by hand are lost."
)
WAITING = "Nothing is added to the pod: an earlier run added the container {container}."
OWN_SETTINGS = (
    "The settings took their variables and files from this machine, and not from the pod. If the "
    "pod's differ, give those values with -X."
)

# A name that does not resolve
ONLY_IN_THE_CLUSTER = (
    "{host} is a name that a Kubernetes Service gives, and only the pods of that cluster resolve "
    "it. If your client runs in a pod, add --from pod:NAMESPACE/NAME. A client outside needs a "
    "NodePort or LoadBalancer Service, and a listener that advertises it."
)
SHORT_NAME = (
    "A Service's short name, such as {host}, resolves only in the pods of its own namespace. In "
    "other namespaces it is {host}.NAMESPACE.svc.cluster.local, and `kubectl get services "
    "--all-namespaces` shows the namespace."
)
ADVERTISE_IN_FULL = (
    "If the brokers are in another namespace, put each one's full name in advertised.listeners. "
    "For those who use the short name now, it leads to the same place. With TLS, the certificate "
    "must cover it first."
)
POD_NAME = (
    "If {host} is the name of the broker's pod, DNS does not know it. A StatefulSet's pod has a "
    "name only under its headless Service: POD.SERVICE.NAMESPACE.svc.cluster.local."
)
NO_SUCH_SERVICE = (
    "Check the spelling of the Service and of its namespace with `kubectl get services "
    "--all-namespaces`. A headless Service has a name only while it has a ready pod, unless it "
    "sets publishNotReadyAddresses. A pod has a name under it only if it is the serviceName of "
    "the pod's StatefulSet."
)
OUTSIDE_NAME = (
    "Check the spelling of {host}. A pod asks the cluster's DNS, which does not know the names in "
    "your machine's hosts file or VPN."
)
SLOW_DNS = (
    "Check that the cluster's DNS pods are running, and that no NetworkPolicy keeps this pod from "
    "their port 53."
)

# An address at which nobody answers
REFUSED = (
    "A Service refuses connections when its selector matches no ready pod, or when its targetPort "
    "is not a port that the listeners setting binds on the pod's IP address. `kubectl get "
    "endpointslices --all-namespaces` shows both. A headless Service maps no ports, so there the "
    "client must dial the listener's own."
)
DROPPED = (
    "Check that the Service lists port {port}, since it passes on no other, and that no "
    "NetworkPolicy or firewall keeps this client from it."
)
INNER_ADDRESS = (
    "If {host} is the IP address of a pod or of a ClusterIP Service, it is routed only inside the "
    "cluster. A client outside needs a NodePort or LoadBalancer Service."
)
NODE_PORT = (
    "Port {port} is in the range of Kubernetes' NodePorts. If it is one, check with `kubectl get "
    "services,endpointslices --all-namespaces` that a Service has this nodePort and a ready pod, "
    "and that its targetPort is the listener's. {host} must be a node that this client reaches, "
    "and with externalTrafficPolicy: Local it must be the pod's own node."
)
NOTHING_BEHIND = (
    "Check that the broker has finished starting, and that the Service's targetPort is a port in "
    "listeners. Bind it to 0.0.0.0: a Service dials the pod's IP address, and `kubectl "
    "port-forward` dials the pod's localhost."
)
LOCALHOST_IN_A_POD = (
    "Inside a pod, localhost is that pod, not the broker's. A client there reaches a broker "
    "through a Service."
)
NO_FORWARD = (
    "On Kubernetes, {address} leads to a broker only while `kubectl port-forward pod/NAME "
    "{port}:LISTENER_PORT` runs for that broker's pod. A forward to a Service picks just one pod."
)
FORWARD_IS_NOT_ENOUGH = (
    "If {entry} is a `kubectl port-forward`, it carries only the bootstrap connection. To work "
    "through forwards, each broker needs a listener that advertises localhost with a port of its "
    "own, and a forward from that port to its pod."
)

# An address that leads to the wrong broker
ONE_SERVICE_EACH = (
    "A Service sends each connection to any of the pods that it selects, so one that the brokers "
    "share is good only for bootstrap. Inside the cluster, each broker can advertise its pod's "
    "name under a headless Service. For clients outside, give each broker a Service of its own, "
    "which selects the label statefulset.kubernetes.io/pod-name."
)
ONE_FORWARD_EACH = (
    "`kubectl port-forward` to a Service picks one of its pods, and stays with it. Forward to "
    "each broker's pod instead, from a port of its own."
)

# What the client can do alone, and what can be done on the brokers
SEARCH_THEIR_NAMESPACE = (
    "If you cannot change the brokers, run the client in a pod of their namespace, or add "
    "NAMESPACE.svc.cluster.local to dnsConfig.searches in the client's pod."
)
RUN_IN_A_POD = "If you cannot change the brokers, run the client in a pod of their cluster."
SERVICES_FOR_A_LISTENER = (
    "On Kubernetes, that address is the pod's full name under a headless Service for a client in "
    "the cluster, and a NodePort or LoadBalancer Service of that broker's own for one outside. If "
    "an operator or a chart writes the settings, add the listener there."
)
