from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text

TWO_NAMES_FOR_ONE_ADDRESS = """
x-shared: &shared
  KAFKA_ZOOKEEPER_CONNECT: zk:2181
  KAFKA_LISTENERS: PLAINTEXT://:9092,A://:9093,B://:9094
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,A:PLAINTEXT,B:PLAINTEXT
services:
  zk: {image: "zookeeper:3.8"}
  k1:
    image: confluentinc/cp-kafka:7.4.4
    environment:
      <<: *shared
      KAFKA_BROKER_ID: 1
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://k1:9092,A://localhost:1,B://localhost:2
  k2:
    image: confluentinc/cp-kafka:7.4.4
    environment:
      <<: *shared
      KAFKA_BROKER_ID: 2
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://k2:9092,A://localhost:2,B://localhost:3
"""


def test_zookeeper_mode_refuses_a_shared_address_under_any_listener_name():
    trace = predict(read_text(TWO_NAMES_FOR_ONE_ADDRESS), "zk", "k2:9092")
    assert trace.outcome == "broker-wont-start"
    assert "k1 advertises localhost:2 too" in trace.verdict
