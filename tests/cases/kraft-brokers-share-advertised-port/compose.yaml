x-node: &node
  image: apache/kafka:3.8.0
x-env: &env
  CLUSTER_ID: bGlzdGVuZXItY2FzZXMtMQ
  KAFKA_PROCESS_ROLES: broker,controller
  KAFKA_CONTROLLER_LISTENER_NAMES: RAFT
  KAFKA_CONTROLLER_QUORUM_VOTERS: 1@k1:9093,2@k2:9093,3@k3:9093
  KAFKA_LISTENERS: MESH://:9092,RAFT://:9093,DESK://:9094
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: MESH:PLAINTEXT,RAFT:PLAINTEXT,DESK:PLAINTEXT
  KAFKA_INTER_BROKER_LISTENER_NAME: MESH
services:
  k1:
    <<: *node
    ports: ["19094:9094"]
    environment:
      <<: *env
      KAFKA_NODE_ID: 1
      KAFKA_ADVERTISED_LISTENERS: MESH://k1:9092,DESK://localhost:19094
  k2:
    <<: *node
    ports: ["29094:9094"]
    environment:
      <<: *env
      KAFKA_NODE_ID: 2
      KAFKA_ADVERTISED_LISTENERS: MESH://k2:9092,DESK://localhost:19094
  k3:
    <<: *node
    ports: ["39094:9094"]
    environment:
      <<: *env
      KAFKA_NODE_ID: 3
      KAFKA_ADVERTISED_LISTENERS: MESH://k3:9092,DESK://localhost:19094
  worker:
    image: worker:1
