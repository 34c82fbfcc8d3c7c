"""A Compose file that a reader wrote, with a health check and the usual extras."""

import re
import subprocess
import sys

import pytest

from listenerlab import LabError, Stack
from listenerlab.stack import image

pytestmark = pytest.mark.lab

THEIRS = """
services:
  kafka:
    image: apache/kafka:4.1.0
    healthcheck:
      test: /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server localhost:9092
      interval: 1s
      retries: 60
  topics:
    image: confluentinc/cp-kafka:8.0.0
    network_mode: service:kafka
    command: kafka-topics --bootstrap-server localhost:9092 --create --topic orders
    depends_on: {kafka: {condition: service_healthy}}
  kafka-ui:
    image: 127.0.0.1:9/kafbat/kafka-ui
    environment: {KAFKA_CLUSTERS_0_BOOTSTRAPSERVERS: "kafka:9092"}
    depends_on: [kafka]
"""


def test_brokers_are_replaced_and_an_image_that_cannot_be_had_is_named(tmp_path, capsys):
    (tmp_path / "compose.yaml").write_text(THEIRS)
    stack = Stack(tmp_path / "compose.yaml")
    try:
        with pytest.raises(LabError, match=r"kafka-ui needs .*kafbat/kafka-ui") as refused:
            stack.up()
        assert "call up('kafka', 'topics')" in refused.value.remedy
        stack.up("kafka", "topics")
        assert "in place of apache/kafka:4.1.0" in capsys.readouterr().err
        assert stack.container("topics").wait(timeout=60)["StatusCode"] == 0
        assert "Created topic orders" in stack.logs("topics")
    finally:
        stack.down()


def test_a_program_outside_any_copy_is_not_given_a_folder_that_does_not_exist():
    code = """from pathlib import Path
from listenerlab.stack import paths
paths.WORKSPACE = Path("/nowhere/kafka-listeners")
from listenerlab import Stack
Stack("primer").up()"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
    try:
        with pytest.raises(LabError, match=r"^Another program has the stack 'primer'"):
            Stack("primer").up()
    finally:
        subprocess.run([sys.executable, "-m", "listenerlab", "down"], check=True, timeout=120)


# Initialises each class, which finds a missing jar, and looks for its main method.
LOAD = """
public class Load {
  public static void main(String[] names) throws Exception {
    for (String name : names) Class.forName(name).getMethod("main", String[].class);
    System.out.println("found " + names.length);
  }
}"""


@pytest.mark.parametrize("tag", [image.DEFAULT, image.ZOOKEEPER])
def test_every_launcher_has_its_class(tmp_path, tag):
    (tmp_path / "tools.yaml").write_text(
        f"services: {{tools: {{image: 'listenerlab:{tag}', command: sleep infinity}}}}"
    )
    with Stack(tmp_path / "tools.yaml") as stack:
        scripts = stack.run("tools", "cat /opt/kafka/bin/*.sh").check().stdout
        classes = re.findall(r"^exec kafka-run-class\.sh ([a-z][\w.]+)", scripts, re.M)
        assert len(classes) > 30
        stack.write("tools", "/tmp/Load.java", LOAD)
        loaded = stack.run("tools", ["kafka-run-class.sh", "/tmp/Load.java", *classes])
        assert f"found {len(classes)}" in loaded, loaded
