services:
  queue:
    image: bitnami/kafka:3.7.0
    ports:
      - target: 9094
        published: "45094"
        protocol: tcp
    environment:
      - KAFKA_CFG_NODE_ID=3
      - KAFKA_CFG_PROCESS_ROLES=controller,broker
      - KAFKA_CFG_CONTROLLER_LISTENER_NAMES=CONTROLLER
      - KAFKA_CFG_CONTROLLER_QUORUM_VOTERS=3@127.0.0.1:9093
      - KAFKA_CFG_LISTENERS=PLAINTEXT://:9092,CONTROLLER://:9093,DEV://:9094
      - KAFKA_CFG_ADVERTISED_LISTENERS=PLAINTEXT://queue:9092,DEV://localhost:9094
      - KAFKA_CFG_LISTENER_SECURITY_PROTOCOL_MAP=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,DEV:PLAINTEXT
  tests:
    image: tests:1
