"""What `check` says about Kubernetes. A name in _REMEDY is a next step."""

# What it takes for granted
ASSUMPTION = (
    "A cluster with CoreDNS, the domain cluster.local and room for every pod. From outside, its "
    "nodes can be reached at their addresses, and its pods and Services cannot."
)
NODE_ADDRESS = "{address} is a node of the cluster."
NAMESPACE_TAKEN = "Objects that name no namespace are in {namespace}. See --namespace."
DEFINED_AGAIN = "{origin}: this {kind} {name} takes the place of the one at {earlier}."
SECRET_UNREAD = "Secret {name} is not in the input, and is taken to hold no listener setting."
CONFIG_MAP_UNREAD = "ConfigMap {name} is not in the input, so any client in it is not checked."
ASK_THE_CLUSTER = "`kubectl get services,endpointslices -A` shows what each Service leads to."
FROM_INIT_CONTAINER = "{path}, which an init container writes"
WRITTEN_BY_SCRIPT = "{path}, which its start script writes"
ON_A_VOLUME = "{path}, which is on a volume"
ASK_THE_POD = (
    "`kubectl logs -n {namespace} {pod} | grep listeners` shows what the broker ends up with."
)

# What a name leads to
POD = "pod {pod}"
SERVICE = "Service {service} in namespace {namespace}"
HEADLESS = "the pods of Service {service} in namespace {namespace}"
A_NODE = "a node"
A_BALANCER = "a balancer"
OUTSIDE_DNS = "left to DNS outside the cluster"

# Why a name or an address leads nowhere
ONLY_INSIDE = "known only inside the cluster"
NO_ROUTE_IN = "an address inside the cluster has no route from outside"
ONLY_INSIDE_REMEDY = (
    "Give clients outside the cluster a listener of their own, which advertises a NodePort or a "
    "balancer for each broker."
)
FORWARD_EACH_REMEDY = (
    "A forward carries only the first connection. Add a listener on which each broker advertises "
    "localhost and a port of its own, and forward each of those ports to its pod."
)
OTHER_NAMESPACE = "this short name is known only in namespace {namespace}"
NOT_WHOLE = "no search domain is added here, so only a full name is found"
FULL_NAME_REMEDY = "Write it in full, as {name}."
POD_NAME_ALONE = "the cluster's DNS does not know a pod by that name"
NOT_ITS_SUBDOMAIN = "the serviceName or subdomain of pod {pod} is not {service}"
NO_SERVICE_FOR_POD = "there is no headless Service {service} in namespace {namespace}"
NOT_SELECTED = "Service {service} does not select pod {pod}"
MEANT = "no such name in the cluster, which has {name}"
NO_SUCH_SERVICE = "no Service has that name"
NO_CLUSTER_DNS = "this pod uses its node's DNS, and not the cluster's"
NO_CLUSTER_DNS_REMEDY = "Set the pod's dnsPolicy to ClusterFirstWithHostNet."

# Who answers on a port
THROUGH = "through Service {service}: {detail}"
THROUGH_ANY = "any pod of Service {service}, such as {detail}"
FORWARDED = "forwarded to {target}: {detail}"
FORWARDED_TO_ONE = "forwarded to one pod of {target}, such as {detail}"
SPEAKS_HTTP = "an ingress controller answers, and speaks HTTP"
SPEAKS_HTTP_REMEDY = "An Ingress carries Kafka only as TLS that it passes through, on port 443."

# Why nobody does
NO_PODS = "Service {service} selects no pod"
NO_PODS_REMEDY = "Make its selector match the labels of the pod's template."
NO_SUCH_PORT = "Service {service} has no port {port}"
NO_SUCH_PORT_NAME = "Service {service} wants a port called {name}, and its pods have none"
HEADLESS_MAPS_NOTHING_REMEDY = "A headless Service ignores targetPort. Dial the pod's own port."
NO_NODE_PORT = "no Service has node port {port}"
NOTHING_FORWARDED = "nothing is forwarded from port {port}"
NOTHING_FORWARDED_REMEDY = "Forward each broker's advertised port, and name it in --port-forward."
FORWARDED_ELSEWHERE = "port {port} is forwarded only from {hosts}"
FORWARDED_ELSEWHERE_REMEDY = "Give the forward the address that the client dials, with --address."
NOT_OPENED = "no NodePort, balancer or Ingress leads to port {port}"
NOT_FORWARDED = "no port-forward, NodePort, balancer or Ingress leads to port {port}"

SHARING_REMEDY = (
    "One Service or forward may lead to any of its pods. Give each broker a Service that selects "
    "it by the label statefulset.kubernetes.io/pod-name, or a forward to it, and advertise that."
)

# What only the running cluster knows
LEFT_OUT = "its Service is not in the input"
LEFT_OUT_REMEDY = "Give the file that defines it too. `kubectl get services -A` lists them all."
NO_SELECTOR = "Service {service} has no selector, so its endpoints are set elsewhere"
NO_SELECTOR_REMEDY = "`kubectl describe service -n {namespace} {service}` lists its endpoints."
BALANCER_OPEN = "only the running cluster knows the address of balancer {service}"
MAY_BE_BALANCER = "only the running cluster knows if that is the address of balancer {service}"
BALANCER_REMEDY = "`kubectl get service -n {namespace} {service}` shows it as EXTERNAL-IP."
PICKED_PORT = "Kubernetes picks the node port of Service {service}"
PICKED_PORT_REMEDY = (
    "Fix it with nodePort. `kubectl get service -n {namespace} {service}` shows it."
)
WHOSE = "the manifests do not say what {host} leads to"
WHOSE_REMEDY = (
    "If {host} is a node, pass --host-address {host}. `kubectl get nodes,services -A -o wide` "
    "shows the addresses of nodes and balancers."
)
ROUTE_OPEN = "{host} has to lead to an ingress controller that passes TLS through"
ROUTE_REMEDY = "`kubectl get ingress -n {namespace}` shows the address that its DNS must give."
POLICY = "a NetworkPolicy may keep this client from port {port} of {pod}"
POLICY_REMEDY = "`kubectl describe networkpolicy -n {namespace}` shows whom it lets in."
MAY_BE_ITS_OWN = "the manifests do not say whether that is the pod's own address"
NOT_THE_PODS = "{host} is not the pod's own address"

# Why a connection may fail all the same
MAY_MISS = "Service {service} also selects pods that do not have this listener there"
FORWARD_MAY_MISS = "{target} also has pods that do not have this listener there"
MAY_MISS_REMEDY = "Select only the brokers."
MAY_SHARE_A_NODE = "two brokers may run on one node, and its port then leads to either"
SHARE_A_NODE_REMEDY = (
    "Give each broker a Service of its own. `kubectl get pods -o wide` shows where they run."
)
ON_LOCALHOST = "localhost is a node only if the cluster runs on this machine and publishes the port"
ON_LOCALHOST_REMEDY = (
    "Docker Desktop's cluster does, and kind does with extraPortMappings. "
    "`kubectl get nodes -o wide` shows which cluster you have."
)
