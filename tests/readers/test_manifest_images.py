"""What particular images do in a pod, as public manifests use them."""

import pytest

from listenerlab.check import check
from listenerlab.readers.files import read_text


def served(name, port, container, more=""):
    return f"""\
---
apiVersion: v1
kind: Service
metadata: {{name: {name}}}
spec: {{selector: {{app: {name}}}, ports: [{{port: {port}}}]}}
---
apiVersion: v1
kind: Pod
metadata: {{name: {name}, labels: {{app: {name}}}}}
spec:
  containers: [{{name: main, {container}}}]
  {more}
"""


def report_on(text):
    return check(read_text(text, "all.yaml"))


ZOOKEEPER = served("keeper", 2181, "image: 'debezium/zookeeper:1.9'")


def test_debezium_finds_its_servers_by_the_variables_of_services():
    broker = served("bus", 9092, "image: 'debezium/kafka:1.9'")
    report = report_on(ZOOKEEPER + broker + served("cdc", 8083, "image: 'debezium/connect:1.9'"))
    assert report.findings == ()
    assert [(e.bootstrap, e.outcome) for e in report.clients] == [("bus.default.svc:9092", "ok")]


def test_debezium_finds_nothing_without_those_variables():
    broker = served("bus", 9092, "image: 'debezium/kafka:1.9'", "enableServiceLinks: false")
    assert [each.code for each in report_on(ZOOKEEPER + broker).findings] == ["no-zookeeper"]


@pytest.mark.parametrize(
    ("command", "codes"),
    [("chown -R 1001 /mnt", []), ("chown 1001 /mnt; cp -r /seed/. /mnt", ["file-unread"])],
)
def test_an_init_container_that_only_sets_owners_writes_no_settings(command, codes):
    broker = served(
        "bus",
        9092,
        "image: 'bitnami/kafka:3.6', volumeMounts: [{name: data, mountPath: /bitnami/kafka}], "
        "env: [{name: KAFKA_CFG_ZOOKEEPER_CONNECT, value: 'keeper:2181'}, "
        "{name: KAFKA_CFG_ADVERTISED_LISTENERS, value: 'PLAINTEXT://bus.default:9092'}]",
        f"initContainers: [{{name: first, image: busybox, command: [sh, -c, '{command}'], "
        "volumeMounts: [{name: data, mountPath: /mnt}]}]",
    )
    assert [each.code for each in report_on(ZOOKEEPER + broker).findings] == codes


def test_an_unknown_image_on_kafkas_port_is_a_broker_that_cannot_be_read():
    broker = served("bus", 9092, "image: team/team.kafka, ports: [{containerPort: 9092}]")
    assert [each.code for each in report_on(broker).findings] == ["image-unknown"]
