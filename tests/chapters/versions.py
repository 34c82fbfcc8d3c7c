# %% 0b4ee9e7
from listenerlab.stack.databases import DEBEZIUM_VERSION, POSTGRESQL_VERSION
from listenerlab.stack.jars import KAFKA_VERSION, ZOOKEEPER_KAFKA_VERSION

assert found["Apache Kafka"] == KAFKA_VERSION
assert found["Apache Kafka, with ZooKeeper"] == ZOOKEEPER_KAFKA_VERSION
assert found["Debezium"] == DEBEZIUM_VERSION
assert found["PostgreSQL"].startswith(f"{POSTGRESQL_VERSION}.")
