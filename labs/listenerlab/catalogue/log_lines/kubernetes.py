"""What programs print in and around a Kubernetes cluster.

The chapter's own run prints each of these, so a run's name is that of a cell in its checks.
"""

from listenerlab.catalogue import validation
from listenerlab.catalogue.log_lines import chapters
from listenerlab.catalogue.log_lines.records import LogLine, Section
from listenerlab.trace import Cause

_FIX_THE_NAME = (
    "From outside the cluster, bootstrap at a listener that advertises an outside address for each "
    "broker, such as a node port of its own. From a pod, compare the name with "
    "`kubectl get services,pods -n NAMESPACE`."
)

_LINES = (
    LogLine(
        text="Failed to resolve '….svc.cluster.local:…'",
        fix=_FIX_THE_NAME,
        explanation="Only the cluster's DNS knows such a name. A node port or `kubectl "
        "port-forward` carries the first connection, and does not change what the brokers "
        "advertise. A shorter name, such as `kafka-0.brokers`, also fails in other namespaces.",
        chapter=chapters.KUBERNETES,
        runs=("node-port",),
        causes=(Cause.UNKNOWN_NAME,),
    ),
    LogLine(
        text="java.net.UnknownHostException: ….svc.cluster.local",
        fix=_FIX_THE_NAME,
        explanation="This is the Java client's wording of the entry above. Inside the cluster, a "
        "pod's name resolves only under the headless Service that its StatefulSet gives as "
        "`serviceName`, and by default only while the pod is ready.",
        chapter=chapters.KUBERNETES,
        runs=("node-port-why",),
        causes=(Cause.UNKNOWN_NAME,),
    ),
    LogLine(
        text="error: lost connection to pod",
        fix="Read the line before it. If a connection was refused, forward to a port that the "
        "broker binds. If the pod was replaced, start the forward again.",
        explanation="`kubectl port-forward` has exited, so its local port is now closed too. It "
        "stays with the one pod that it first chose, even when it was given a Service.",
        chapter=chapters.KUBERNETES,
        runs=("forwards",),
        causes=(Cause.HUNG_UP,),
    ),
    LogLine(
        text='Missing required configuration "process.roles" which has no default value',
        fix="If you gave the pod no settings, add `enableServiceLinks: false` to its `spec`. If "
        "you gave it any `KAFKA_` variable, give it all the KRaft settings.",
        explanation="Apache's image uses its default settings only when it finds none in its "
        "variables, and a Service named `kafka` puts `KAFKA_PORT` into each new pod of its "
        "namespace. According to their source, the same variable makes Confluent's image print "
        "`port is deprecated`, and Kafka 2 print `for configuration port: Not a number of type "
        "INT`. The same line in the `spec` mends both.",
        chapter=chapters.KUBERNETES,
        runs=("solo",),
        causes=(Cause.WONT_START,),
        rules=(validation.MISSING_SETTING,),
    ),
)

SECTION = Section(
    title="In Kubernetes",
    label="Kubernetes",
    intro="These come from clients, from `kubectl` and from a broker's pod. The entries in the "
    "other sections hold in Kubernetes too.",
    lines=_LINES,
)
