"""Manifests in the shape of Bitnami's chart, cut down to the lines that are recognised."""

import pytest

from listenerlab.check import check
from listenerlab.readers.files import read_text

NODE = "node1.example.test"
OWN = "bus-controller-1.bus-controller-headless.data.svc.cluster.local"
ADDS_LISTENER = (
    r'sed -i -E "s|^(advertised\.listeners=\S+)$|\1,EXTERNAL://${host}:${port}|" "$FILE"'
)
DISCOVERY = """\
        - name: auto-discovery
          image: bitnami/kubectl
          args: ['SVC_NAME="${MY_POD_NAME}-external"']
          env:
            - {name: MY_POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: AUTODISCOVERY_SERVICE_TYPE, value: KIND}
"""


def chart(line="", discovery="", **variables):
    env = "".join(
        f"            - {{name: EXTERNAL_ACCESS_{name}, value: '{value}'}}\n"
        for name, value in variables.items()
    )
    voters = ",".join(f"{n + 10}@{OWN.replace('-1', f'-{n}')}:9093" for n in range(2))
    services = "".join(
        f"""\
---
apiVersion: v1
kind: Service
metadata: {{name: bus-controller-{n}-external, namespace: data}}
spec:
  type: NodePort
  selector: {{statefulset.kubernetes.io/pod-name: bus-controller-{n}}}
  ports: [{{port: 9094, targetPort: 9095, nodePort: 3109{n}}}]
"""
        for n in range(2 if variables else 0)
    )
    return f"""\
apiVersion: v1
kind: ConfigMap
metadata: {{name: settings, namespace: data}}
data:
  server.properties: |-
    listeners=CLIENT://:9092,CONTROLLER://:9093{",EXTERNAL://:9095" if variables else ""}
    advertised.listeners=CLIENT://advertised-address-placeholder:9092
    listener.security.protocol.map=CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT,EXTERNAL:PLAINTEXT
    process.roles=controller,broker
    controller.listener.names=CONTROLLER
    controller.quorum.voters={voters}
    inter.broker.listener.name=CLIENT
    sasl.enabled.mechanisms=PLAIN
    sasl.mechanism.inter.broker.protocol=PLAIN
    offsets.topic.replication.factor=2
---
apiVersion: v1
kind: Service
metadata: {{name: bus-controller-headless, namespace: data}}
spec: {{clusterIP: None, selector: {{app: bus}}, ports: [{{port: 9092}}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{name: bus-controller, namespace: data}}
spec:
  replicas: 2
  serviceName: bus-controller-headless
  template:
    metadata: {{labels: {{app: bus}}}}
    spec:
      initContainers:
{DISCOVERY.replace("KIND", discovery) if discovery else ""}\
        - name: prepare-config
          image: bitnami/kafka:4.0.0
          command: [bash, -ec]
          args:
            - |
              configure_external_access() {{
                {ADDS_LISTENER}
              }}
              cp /configmaps/server.properties $FILE
              ID=$((POD_ID + KAFKA_MIN_ID))
              set_key "node.id" "$ID"
              replace_text "advertised-address-placeholder" "${{MY_POD_NAME}}.bus-${{POD_ROLE}}-\
headless.data.svc.cluster.local"
              {"configure_external_access" if variables else ""}
              {line}
          env:
            - {{name: MY_POD_NAME, valueFrom: {{fieldRef: {{fieldPath: metadata.name}}}}}}
            - {{name: KAFKA_MIN_ID, value: '10'}}
{env}\
          volumeMounts:
            - {{name: written, mountPath: /config}}
            - {{name: settings, mountPath: /configmaps}}
      containers:
        - name: kafka
          image: bitnami/kafka:4.0.0
          env:
            - {{name: KAFKA_CFG_PROCESS_ROLES, value: 'controller,broker'}}
            - {{name: KAFKA_KRAFT_CLUSTER_ID, value: the-same-for-all}}
          volumeMounts:
            - name: written
              mountPath: /opt/bitnami/kafka/config/server.properties
              subPath: server.properties
      volumes:
        - {{name: written, emptyDir: {{}}}}
        - {{name: settings, configMap: {{name: settings}}}}
{services}"""


def read(text):
    return read_text(text, "chart.yaml")


def test_each_pod_gets_its_own_id_and_name():
    deployment = read(chart())
    settings = deployment.services["bus-controller-1"].broker.settings
    assert settings["node.id"].value == "11"
    assert settings["advertised.listeners"].value == f"CLIENT://{OWN}:9092"
    assert settings["advertised.listeners"].origin.line == 7
    assert check(deployment).findings == ()


def test_a_client_without_sasl_is_told_so():
    report = check(read(chart()), "pod:data", "bus-controller-headless:9092")
    assert report.trace.outcome == "auth-required"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"HOST": NODE, "PORTS_LIST": "31090,31091"}, f"{NODE}:31091"),
        ({"HOSTS_LIST": "a.test,b.test", "PORT": "9094"}, "b.test:9094"),
        ({"HOST": NODE, "PORT": "9094", "PORT_AUTOINCREMENT": "true"}, f"{NODE}:9095"),
        ({"HOST_USE_PUBLIC_IP": "true", "PORT": "9094"}, "<$(public-address)>:9094"),
        ({"HOST": NODE, "discovery": "NodePort"}, f"{NODE}:<$(nodePort)>"),
        (
            {"PORT": "9094", "discovery": "LoadBalancer"},
            "<balancer of bus-controller-1-external.data>:9094",
        ),
    ],
)
def test_the_external_listener(options, expected):
    settings = read(chart(**options)).services["bus-controller-1"].broker.settings
    assert settings["advertised.listeners"].value.endswith(f":9092,EXTERNAL://{expected}")


@pytest.mark.parametrize(
    ("ports", "expected"),
    [("31090,31091", "ok"), ("31091,31090", "wrong-broker"), ("31090", "broker-wont-start")],
)
def test_node_ports_from_outside(ports, expected):
    deployment = read(chart(HOST=NODE, PORTS_LIST=ports))
    report = check(deployment, "remote", f"{NODE}:31090", host_address=NODE)
    assert report.trace.outcome == expected


def test_a_balancer_whose_service_is_not_in_the_input_stays_open():
    text = chart(PORT="9094", discovery="LoadBalancer").replace("-1-external", "-1-other")
    assert check(read(text)).exit_status == 3


@pytest.mark.parametrize("line", ['set_key listeners "$MINE"', 'echo "$MORE" >> "$FILE"'])
def test_a_script_that_does_more_is_not_followed(line):
    report = check(read(chart(line)))
    assert {each.code for each in report.findings} == {"file-unread"}
